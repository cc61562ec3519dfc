/** The words of the shell and the widgets, in the current language. */

import { translated } from "../language.js";
import en from "../strings/en/shell.js";
import zh from "../strings/zh/shell.js";

export const t = translated(en, zh);
