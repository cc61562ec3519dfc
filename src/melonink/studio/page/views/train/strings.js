import { translated } from "../../language.js";
import en from "../../strings/en/train.js";
import zh from "../../strings/zh/train.js";

export const t = translated(en, zh);
