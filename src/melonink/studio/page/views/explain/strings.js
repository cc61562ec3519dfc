import { translated } from "../../language.js";
import en from "../../strings/en/explain.js";
import zh from "../../strings/zh/explain.js";

export const t = translated(en, zh);
