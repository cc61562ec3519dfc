/** The photo, or one of the steps from it to the digits, with a box around each digit. */

import { div, h } from "../../dom.js";
import { t } from "../../strings/read.js";
import { card, checkbox, note, segmented } from "../../widgets/controls.js";

/** @import { Reading, Step } from "./reading.js" */

/** @param {Reading} reading @param {(index: number) => void} onChoose */
export function stagePanel({ digits, ignored, steps, width, height }, onChoose) {
  /** @param {number[]} box */
  const place = ([x, y, across, down]) => {
    const [left, top, wide, high] = [x / width, y / height, across / width, down / height].map((share) => 100 * share);
    return `left: ${left}%; top: ${top}%; width: ${wide}%; height: ${high}%`;
  };
  const boxes = digits.map(({ box }, index) =>
    h("button", { type: "button", class: "read-box", style: place(box), onclick: () => onChoose(index) }, h("span")));
  const marks = ignored.map((box) => h("span", { class: "read-box ignored", style: place(box), title: t.notADigit }));
  const overlay = h("div", {}, marks, boxes);
  const image = h("img");
  const caption = note();

  /** @param {string} name */
  function showStep(name) {
    const step = /** @type {Step} */ (name);
    Object.assign(image, { src: steps[step], alt: t.steps[step] });
    caption.textContent = t.captions[step];
  }

  /** Only the chosen box is a tab stop; the arrow keys reach the others. @param {number} chosen */
  function update(chosen) {
    digits.forEach(({ label, doubtful, corrected }, index) => {
      const box = boxes[index];
      box.dataset.state = label === null ? "removed" : corrected ? "corrected" : doubtful ? "doubtful" : "sure";
      box.ariaLabel = t.digitNumber(index + 1, label ?? t.notADigit);
      box.ariaPressed = String(index === chosen);
      box.tabIndex = index === chosen ? 0 : -1;
      box.children[0].textContent = label === null ? "×" : doubtful ? `${label}?` : label;
    });
  }

  const choices = segmented(t.step, Object.entries(t.steps), "photo", showStep);
  showStep("photo");
  const element = card(t.found,
    h("div", { class: "read-stage", style: `--ratio: ${width / height}` }, image, overlay),
    div("row spread", choices, checkbox(t.boxes, true, (shown) => (overlay.hidden = !shown))),
    caption);
  return Object.assign(element, { update, boxes });
}
