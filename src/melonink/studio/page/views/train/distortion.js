/** How strongly training distorts its pictures, with examples from the chosen data. */

import { latest, post } from "../../api.js";
import { div, fill, h } from "../../dom.js";
import { t } from "../../strings/train.js";
import { button, field, note } from "../../widgets/controls.js";
import { picture } from "../../widgets/picture.js";

/** @import { Change, Recipe } from "./form.js" */

const ROWS = 3;

/** @param {Change} change */
export function distortionPreview(change) {
  /** @type {string[]} */
  let samples = [];
  const slider = h("input", { type: "range", min: 0, max: 2, step: 0.1 });
  slider.oninput = () => change({ augment: slider.valueAsNumber });
  const [figure, grid] = [h("span"), h("div", { class: "train-distorted", role: "img", "aria-label": t.distorted })];

  const draw = latest(async () => {
    if (!element.open || !samples.length) return fill(grid);
    const pictures = samples.slice(0, ROWS);
    /** @type {{rows: string[][]}} */
    const { rows } = await post("setup/augment", { pictures, strength: slider.valueAsNumber });
    fill(grid, rows.flatMap((row, index) => [pictures[index], ...row].map((source) => picture(source))));
  });

  const element = h("details", { ontoggle: () => draw() },
    h("summary", {}, t.settings.augment, figure),
    div("stack tight",
      field(t.strength, slider),
      grid,
      note(t.distorted, " ", button(t.again, draw, { class: "link" }))));

  /** @param {Recipe} recipe @param {string[]} pictures */
  function show({ augment }, pictures) {
    const shown = augment ? `× ${augment}` : t.off;
    if (shown === figure.textContent && pictures === samples) return;
    [slider.value, figure.textContent, samples] = [augment, shown, pictures];
    draw();
  }

  return Object.assign(element, { show });
}
