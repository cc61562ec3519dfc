/** Saying what a picture really shows: a button for each class, or a menu where they are many. */

import { t } from "../strings/shared.js";
import { button, select } from "./controls.js";

const MOST_BUTTONS = 12;

/** @param {string[]} classes @param {(label: string) => unknown} onChoose */
export function labelButtons(classes, onChoose) {
  if (classes.length <= MOST_BUTTONS) {
    return classes.map((label) => button(label, () => onChoose(label), { "aria-label": t.thatIs(label) }));
  }
  const menu = select(classes.map((label) => [label, label]));
  menu.ariaLabel = t.newLabel;
  return [menu, button(t.relabel, () => onChoose(menu.value))];
}
