/** What a model says that a picture shows, and what the user says. */

import { percent } from "../language.js";
import { t } from "../strings/shared.js";
import { button, select } from "./controls.js";

const MOST_BUTTONS = 12;

/** No answer is certain, so none is rounded up to 100%. @param {number} confidence */
export const howSure = (confidence) => t.sure(confidence > 0.999 ? "> 99.9%" : percent(confidence));

/** A button for each class, or a menu where they are many.
 * @param {string[]} classes @param {(label: string) => unknown} onChoose */
export function labelButtons(classes, onChoose) {
  if (classes.length <= MOST_BUTTONS) {
    return classes.map((label) => button(label, () => onChoose(label), { "aria-label": t.thatIs(label) }));
  }
  const menu = select(classes.map((label) => [label, label]));
  menu.ariaLabel = t.newLabel;
  return [menu, button(t.relabel, () => onChoose(menu.value))];
}
