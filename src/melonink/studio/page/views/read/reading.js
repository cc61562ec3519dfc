/** One reading: its boxes, its text, and the correction of its digits. */

import { post, save } from "../../api.js";
import { fill, h } from "../../dom.js";
import { count, percent } from "../../language.js";
import { button, card, checkbox, select } from "../../widgets/controls.js";
import { picture } from "../../widgets/picture.js";
import { empty } from "../../widgets/states.js";
import { toast } from "../../widgets/toast.js";
import { stagePanel } from "./stage.js";
import { t } from "./strings.js";
import { asText, digitsCsv, numbersCsv, written } from "./text.js";

/** @import { Digit } from "./text.js" */
/** @typedef {keyof typeof t.steps} Step */
/** @typedef {{digits: Digit[], ignored: number[][], steps: Record<Step, string>, width: number, height: number}} Reading */

const MOST_BUTTONS = 12;

/** @param {Reading} reading @param {string[]} classes */
export function readingPanel(reading, classes) {
  const { digits } = reading;
  const stage = stagePanel(reading, choose);
  if (!digits.length) return h("div", { class: "read-result" }, stage, card(t.text, empty(t.nothing)));

  let line = 1;
  for (const digit of digits) digit.line = line += Number(digit.before.includes("\n"));
  let chosen = Math.max(0, digits.findIndex(({ doubtful }) => doubtful));
  let wholeLine = false;
  const kept = () => digits.filter(({ label }) => label !== null);

  /** @param {number} index */
  function choose(index) {
    chosen = (index + digits.length) % digits.length;
    update();
    stage.boxes[chosen].focus();
  }

  /** A copy that was kept under the wrong label leaves the drawings. @param {string | null} label */
  async function correct(label) {
    const changed = wholeLine ? kept().filter(({ line }) => line === digits[chosen].line) : [];
    const ids = [];
    for (const digit of new Set([digits[chosen], ...changed])) {
      if (digit.drawing) ids.push(digit.drawing);
      Object.assign(digit, { label, corrected: true, doubtful: false, confidence: 1, drawing: undefined });
    }
    update();
    if (ids.length) await post("drawings/delete", { ids });
  }

  /** @param {Digit[]} some */
  async function keep(some) {
    const { ids } = await post("read/keep", { digits: some.map(({ label, seen }) => ({ label, picture: seen })) });
    some.forEach((digit, index) => (digit.drawing = ids[index]));
    update();
    toast(t.added(count(ids.length)), {
      async undo() {
        await post("drawings/delete", { ids: some.flatMap(({ drawing }) => drawing ?? []) });
        for (const digit of some) digit.drawing = undefined;
        update();
      },
    });
  }

  async function copy() {
    getSelection()?.selectAllChildren(text); // over plain HTTP there is no clipboard, but the text can be copied by hand
    await navigator.clipboard?.writeText(asText(digits));
    toast(navigator.clipboard ? t.copied : t.selected);
  }

  function update() {
    const doubts = kept().filter(({ doubtful }) => doubtful).length;
    const { label, confidence, corrected, seen } = digits[chosen];
    stage.update(chosen);
    fill(text, written(digits).flatMap(([before, digit]) => [before, digit.doubtful ? h("mark", {}, digit.label) : digit.label]));
    summary.textContent = t.summary(kept().length, doubts, reading.ignored.length);
    sample.show(seen);
    fill(verdict, h("strong", {}, label ?? t.notADigit), corrected ? t.corrected : t.sure(percent(confidence)));
    addCorrected.disabled = !unsaved(true).length;
    addAll.disabled = !unsaved(false).length;
    addCorrected.textContent = t.addCorrected(count(unsaved(true).length));
    addAll.textContent = t.addAll(count(unsaved(false).length));
  }

  /** @param {boolean} onlyCorrected */
  const unsaved = (onlyCorrected) => kept().filter(({ drawing, corrected }) => !drawing && (corrected || !onlyCorrected));
  const addCorrected = button("", () => keep(unsaved(true)), { class: "small" });
  const addAll = button("", () => keep(unsaved(false)), { class: "small" });
  const text = h("pre", { class: "read-text", tabindex: 0 });
  const summary = h("p", { class: "muted small", role: "status" });
  const sample = picture(null, t.seen, { size: "4rem" });
  const verdict = h("p", { class: "read-verdict" });
  const menu = select(classes.map((label) => [label, label]), "", () => {});
  menu.ariaLabel = t.correct;
  const labels = classes.length > MOST_BUTTONS
    ? [menu, button(t.apply, () => correct(menu.value))]
    : classes.map((label) => button(label, () => correct(label), { "aria-label": t.thatIs(label) }));

  for (const box of stage.boxes) {
    box.onkeydown = (event) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (move) choose(chosen + move);
      else if (classes.includes(event.key)) correct(event.key);
      else if (event.key === "Delete" || event.key === "Backspace") correct(null);
      else return;
      event.preventDefault();
    };
  }

  update();
  return h("div", { class: "read-result" },
    stage,
    h("div", { class: "view" },
      card(t.text, text, summary,
        h("div", { class: "row" },
          button(t.copy, copy, { class: "primary small" }),
          button(t.numbersCsv, () => save(numbersCsv(digits), "numbers.csv"), { class: "small" }),
          button(t.digitsCsv, () => save(digitsCsv(digits), "digits.csv"), { class: "small" }))),
      card(t.correct,
        h("div", { class: "row" }, sample, verdict),
        h("div", { class: "read-labels" }, labels),
        h("div", { class: "row spread" },
          checkbox(t.wholeLine, false, (checked) => (wholeLine = checked)),
          button(t.notADigit, () => correct(null), { class: "quiet small" })),
        h("p", { class: "muted small" }, t.keys),
        h("h3", {}, t.addToDrawings),
        h("div", { class: "row" }, addCorrected, addAll))));
}
