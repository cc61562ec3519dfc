/** One reading: its boxes, its text, and the correction of its digits. */

import { post, save } from "../../api.js";
import { div, fill, h } from "../../dom.js";
import { count } from "../../language.js";
import { t } from "../../strings/read.js";
import { button, card, checkbox, note } from "../../widgets/controls.js";
import { copyButton } from "../../widgets/copy.js";
import { howSure, labelButtons } from "../../widgets/labels.js";
import { picture } from "../../widgets/picture.js";
import { empty } from "../../widgets/states.js";
import { toast } from "../../widgets/toast.js";
import { stagePanel } from "./stage.js";
import { digitsCsv, numbersCsv, written } from "./text.js";

/** @import { Digit } from "./text.js" */
/** @typedef {keyof typeof t.steps} Step */
/** @typedef {{steps: Record<Step, string>, width: number, height: number}} Photo */
/** @typedef {Photo & {digits: Digit[], ignored: number[][]}} Reading */

/** @param {Reading} reading @param {string[]} classes */
export function readingPanel(reading, classes) {
  const { digits } = reading;
  const stage = stagePanel(reading, choose);
  if (!digits.length) return div("read-result", stage, card(t.text, empty(t.nothing)));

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
    const { ids } = await post("drawings", { drawings: some.map(({ label, seen }) => ({ label, picture: seen })) });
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

  function update() {
    const doubts = kept().filter(({ doubtful }) => doubtful).length;
    const { label, confidence, corrected, seen } = digits[chosen];
    stage.update(chosen);
    fill(text, written(digits).flatMap(([gap, { label, doubtful }]) => [gap, doubtful ? h("mark", {}, label) : label]));
    summary.textContent = t.summary(kept().length, doubts, reading.ignored.length);
    sample.show(seen);
    fill(verdict, h("strong", {}, label ?? t.notADigit), corrected ? t.corrected : howSure(confidence));
    addCorrected.disabled = !corrections().length;
    addAll.disabled = !unsaved().length;
    addCorrected.textContent = t.addCorrected(count(corrections().length));
    addAll.textContent = t.addAll(count(unsaved().length));
  }

  const unsaved = () => kept().filter(({ drawing }) => !drawing);
  const corrections = () => unsaved().filter(({ corrected }) => corrected);
  const addCorrected = button("", () => keep(corrections()), { class: "small" });
  const addAll = button("", () => keep(unsaved()), { class: "small" });
  const text = h("pre", { class: "read-text", tabindex: 0 });
  const summary = h("p", { class: "muted small", role: "status" });
  const sample = picture(null, t.seen);
  const verdict = h("p", { class: "read-verdict" });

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
  return div("read-result",
    stage,
    div("view",
      card(t.text, text, summary,
        div("row",
          copyButton(text, "primary small"),
          button(t.numbersCsv, () => save(numbersCsv(digits), "numbers.csv"), { class: "small" }),
          button(t.digitsCsv, () => save(digitsCsv(digits), "digits.csv"), { class: "small" }))),
      card(t.correct,
        div("row", sample, verdict),
        div("read-labels", labelButtons(classes, correct)),
        div("row spread",
          checkbox(t.wholeLine, false, (checked) => (wholeLine = checked)),
          button(t.notADigit, () => correct(null), { class: "quiet small" })),
        note(t.keys),
        h("h3", {}, t.addToDrawings),
        div("row", addCorrected, addAll))));
}
