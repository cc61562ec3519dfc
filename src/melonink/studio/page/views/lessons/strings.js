import { translated } from "../../language.js";
import en from "../../strings/en/lessons.js";
import zh from "../../strings/zh/lessons.js";

export const t = translated(en, zh);
