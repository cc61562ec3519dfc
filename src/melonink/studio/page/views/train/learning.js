/** What the network is doing right now: its latest examples, its first weights, and the size of its gradients. */

import { div, fill, h, swap } from "../../dom.js";
import { t } from "../../strings/train.js";
import { bars } from "../../widgets/bars.js";
import { note } from "../../widgets/controls.js";
import { maps } from "../../widgets/maps.js";
import { picture } from "../../widgets/picture.js";

/**
 * @typedef {object} Learning
 * @property {{picture: string, label: string | null, answer: string | null}[]} examples null is "not a digit"
 * @property {import("../../widgets/maps.js").Sheet} filters
 * @property {{layer: string, size: number}[]} gradients
 */

/** The bars span these powers of ten. */
const [SMALLEST, LARGEST] = [-6, 2];

export function learningPanel() {
  const examples = h("ul", { class: "tiles train-examples" });
  const weights = h("div");
  const gradients = bars(t.gradients);
  const element = div("stack train-learning",
    part(t.examples, t.examplesNote, examples),
    div("columns", part(t.weights, t.weightsNote, weights), part(t.gradients, t.gradientsNote, gradients)));

  /** @param {Learning} [learning] */
  function show(learning) {
    element.hidden = !learning;
    if (!learning) return;
    fill(examples, learning.examples.map(({ picture: source, label, answer }) =>
      h("li", { class: answer !== label && "wrong" },
        picture(source), `${label ?? "?"} ${answer === label ? "=" : "≠"} ${answer ?? "?"}`)));
    swap(weights, maps(learning.filters, t.weights));
    const sizes = learning.gradients.map(({ size }) => size);
    gradients.show(
      learning.gradients.map(({ layer }) => layer),
      sizes.map((size) => Math.max(0, (Math.log10(size) - SMALLEST) / (LARGEST - SMALLEST))),
      sizes.map((size) => (size < 0.01 ? size.toExponential(1) : size.toPrecision(2))));
  }

  return Object.assign(element, { show });
}

/** @param {string} title @param {string} remark @param {HTMLElement} content */
const part = (title, remark, content) => div("stack tight", h("h3", {}, title), content, note(remark));
