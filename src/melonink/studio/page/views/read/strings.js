import { translated } from "../../language.js";
import en from "../../strings/en/read.js";
import zh from "../../strings/zh/read.js";

export const t = translated(en, zh);
