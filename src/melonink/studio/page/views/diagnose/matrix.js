/** The confusion matrix, whose numbers are buttons. With very many classes, a list of the commonest mistakes. */

import { div } from "../../dom.js";
import { count, percent } from "../../language.js";
import { t } from "../../strings/diagnose.js";
import { button, card, note } from "../../widgets/controls.js";
import { scrolling, table } from "../../widgets/table.js";

/** @import { Cell, Diagnosis } from "../diagnose.js" */

/** @param {Diagnosis} found @param {(cell: Cell) => void} onChoose */
export function confusion({ classes, rows, cells }, onChoose) {
  const worst = Math.max(...cells.filter((cell) => cell.label !== cell.answer).map((cell) => cell.count));
  const release = () => element.querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", "false");

  /** @param {Cell | undefined} cell */
  function number(cell) {
    if (!cell) return "·";
    const choose = () => {
      release();
      control.ariaPressed = "true";
      onChoose(cell);
    };
    const control = button(count(cell.count), choose, {
      class: cell.label === cell.answer && "right",
      style: `--tint: ${percent(0.08 + 0.3 * Math.min(1, cell.count / worst))}`,
      "aria-pressed": "false",
      "aria-label": `${count(cell.count)}: ${t.readAs(cell.label, cell.answer)}`,
    });
    return control;
  }

  /** @param {string} label @param {string[]} answers */
  function numbersOf(label, answers) {
    const mine = new Map(cells.filter((cell) => cell.label === label).map((cell) => [cell.answer, cell]));
    return answers.map((answer) => number(mine.get(answer)));
  }

  const matrix = classes
    ? table([t.label, ...classes, t.accuracy],
      rows.map(({ label, accuracy }) => [label, ...numbersOf(label, classes), percent(accuracy)]))
    : table([t.label, t.answer, t.pictures], cells.map((cell) => [cell.label, cell.answer, number(cell)]));
  const [title, lead] = classes ? [t.matrix, t.matrixLead] : [t.pairs, t.pairsLead];
  const element = card(title, note(lead), div("diagnose-matrix", scrolling(title, matrix)));
  return Object.assign(element, { release });
}
