/** A button that copies an element's text. */

import { t } from "../strings/shared.js";
import { button } from "./controls.js";
import { toast } from "./toast.js";

/** @param {HTMLElement} source @param {string} kind the button's classes */
export function copyButton(source, kind) {
  async function copy() {
    // A phone that comes in over plain HTTP has no clipboard, but can copy what is selected.
    getSelection()?.selectAllChildren(source);
    await navigator.clipboard?.writeText(source.textContent);
    toast(navigator.clipboard ? t.copied : t.selected);
  }
  return button(t.copy, copy, { class: kind });
}
