/** The answer in large type, the picture that the network saw, and the bars. */

import { div, fill, h } from "../../dom.js";
import { t } from "../../strings/recognize.js";
import { bars } from "../../widgets/bars.js";
import { howSure } from "../../widgets/labels.js";
import { picture } from "../../widgets/picture.js";

/**
 * @typedef {object} Answer
 * @property {string | null} label null for "not a digit"
 * @property {boolean} several
 * @property {number} confidence
 * @property {string | null} second a runner-up that came close
 * @property {number[]} probabilities
 * @property {string} seen
 */

const MOST_BARS = 12;
/** An answer that takes this long is waiting for the compiler. */
const SLOW_MS = 1000;

export function answerPanel() {
  const label = h("p", { class: "recognize-label" });
  const remark = h("p", { class: "recognize-remark" });
  const seen = picture(null, t.seen);
  const shares = bars();
  // On a phone the panel is below the fold, so the pad's corner repeats the label.
  const badge = h("span", { class: "recognize-badge", "aria-hidden": "true" });
  const element = div("recognize-answer",
    div("recognize-verdict",
      h("div", { role: "status" }, label, remark),
      h("figure", {}, seen, h("figcaption", { class: "muted small" }, t.seen))),
    shares);

  /** @param {string[]} classes @param {Answer | null} answer */
  function show(classes, answer) {
    label.textContent = badge.textContent = answer ? (answer.label ?? "?") : "";
    label.classList.toggle("long", label.textContent.length > 2);
    label.classList.toggle("unsure", !answer?.label);
    fill(remark, remarks(answer));
    seen.show(answer?.seen ?? null);

    const chances = answer?.label ? answer.probabilities : null;
    const rows = [...classes.keys()];
    if (chances && rows.length > MOST_BARS) rows.sort((a, b) => chances[b] - chances[a]);
    rows.splice(MOST_BARS);
    shares.show(rows.map((row) => classes[row]), chances && rows.map((row) => chances[row]));
  }

  /** @param {Promise<Answer>} coming */
  function waitFor(coming) {
    const slow = setTimeout(() => fill(remark, t.compiling), SLOW_MS);
    return coming.finally(() => clearTimeout(slow));
  }

  return Object.assign(element, { show, badge, waitFor });
}

/** @param {Answer | null} answer */
function remarks(answer) {
  if (!answer) return t.waiting;
  if (answer.several) return h("a", { href: "#read" }, t.severalOnPad);
  if (!answer.label) return h("strong", {}, t.notADigit);
  const second = answer.second && h("span", { class: "tag warning" }, t.second(answer.second));
  return [howSure(answer.confidence), " ", second];
}
