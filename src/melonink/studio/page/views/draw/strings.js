import { translated } from "../../language.js";
import en from "../../strings/en/draw.js";
import zh from "../../strings/zh/draw.js";

export const t = translated(en, zh);
