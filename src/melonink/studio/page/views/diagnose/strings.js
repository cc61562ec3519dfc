import { translated } from "../../language.js";
import en from "../../strings/en/diagnose.js";
import zh from "../../strings/zh/diagnose.js";

export const t = translated(en, zh);
