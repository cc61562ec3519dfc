import { translated } from "../../language.js";
import en from "../../strings/en/recognize.js";
import zh from "../../strings/zh/recognize.js";

export const t = translated(en, zh);
