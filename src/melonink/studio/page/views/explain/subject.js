/** What the step is taken on: a digit, its target, and the weights to start from. */

import { get } from "../../api.js";
import { div, h } from "../../dom.js";
import { t } from "../../strings/explain.js";
import { button, field, segmented, select } from "../../widgets/controls.js";
import { modelPicker } from "../../widgets/model-picker.js";
import { pad } from "../../widgets/pad.js";
import { picture } from "../../widgets/picture.js";

/** @import { Step } from "./stages.js" */
/** @typedef {{label: string, picture: string}} Digit */

const OWN_DIGITS = 5;
/** Below this error, the numbers of a step are too small to be of interest. */
const LEARNED = 0.001;

/** @param {Digit[]} digits @param {AbortSignal} signal @param {() => void} onChange */
export async function subject(digits, signal, onChange) {
  /** @type {Digit} stands in while the pad is empty */
  let picked = digits[2];
  /** @type {string | null} the target, where the user has set one */
  let target = null;
  /** @type {number | null} */
  let seed = null;

  const [picker, gallery] = await Promise.all([
    modelPicker({ signal, key: "explained-model", onChange: changed, accepts: (model) => model.explainable }),
    get("drawings"),
  ]);
  /** @type {Digit[]} */
  const own = gallery.drawings.filter((/** @type {Digit} */ drawing) => drawing.picture).slice(0, OWN_DIGITS);
  const offered = [...digits, ...own];

  const sheet = pad({ signal, key: "digit", onChange: () => {
    target = null;
    changed();
  } });
  const tiles = offered.map((digit) => button(picture(digit.picture), () => {
    picked = digit;
    sheet.clear();
  }, { "aria-label": (own.includes(digit) ? t.ownDigit : t.mnistDigit)(digit.label) }));
  const targets = select([], (label) => {
    target = label;
    changed();
  });
  const kinds = segmented(t.weights, [["trained", t.trained], ["random", t.random]], "trained",
    (kind) => start(kind === "random" ? 0 : null));
  const sure = h("p", { class: "notice small", hidden: true }, t.alreadySure,
    button(t.useRandom, () => {
      const random = kinds.querySelectorAll("input")[1];
      random.click();
      random.focus({ preventScroll: true });
    }, { class: "link" }));
  const again = button(t.otherRandom, () => start((seed ?? 0) + 1), { class: "small" });
  const note = h("p", { class: "notice warning" });

  /** @param {number | null} next */
  function start(next) {
    seed = next;
    changed();
  }

  function mark() {
    const drawn = sheet.picture();
    tiles.forEach((tile, place) => (tile.ariaPressed = String(!drawn && offered[place] === picked)));
    again.hidden = seed === null;
    note.textContent = seed === null && picker.current().loss !== "squared" ? t.softmaxModel : "";
  }

  function changed() {
    mark();
    onChange();
  }

  /** With no label, the server takes the model's own answer as the target. */
  function question() {
    const [{ id, classes }, drawn] = [picker.current(), sheet.picture()];
    const label = [target, !drawn && picked.label].find((name) => name && classes.includes(name));
    return { model: id, picture: drawn ?? picked.picture, label, seed };
  }

  /** @param {Step} step */
  function show({ classes, label, losses }) {
    sure.hidden = seed !== null || losses[0] > LEARNED;
    targets.offer(classes.map((name) => [name, name]));
    targets.value = label;
  }

  mark();
  return {
    question, show, note, sure,
    weights: div("row bottom", again, kinds, picker),
    example: h("section", { class: "card explain-example", "aria-label": t.example },
      sheet,
      div("stack tight",
        shelf(t.orPick, tiles.slice(0, digits.length)),
        own.length > 0 && shelf(t.ownDigits, tiles.slice(digits.length))),
      field(t.target, targets, "inline")),
  };
}

/** @param {string} title @param {HTMLElement[]} tiles */
const shelf = (title, tiles) => [h("span", { class: "muted small" }, title), div("tiles", tiles)];
