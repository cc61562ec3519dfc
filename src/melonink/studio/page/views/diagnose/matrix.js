/** The confusion matrix, whose numbers are buttons. With very many classes, a list of the commonest mistakes. */

import { h } from "../../dom.js";
import { count, percent } from "../../language.js";
import { button, card, scrolling } from "../../widgets/controls.js";
import { t } from "./strings.js";

/** @import { Cell, Diagnosis } from "../diagnose.js" */

/** @param {Diagnosis} found @param {(cell: Cell) => void} onChoose */
export function confusion({ classes, rows, cells }, onChoose) {
  const worst = Math.max(...cells.filter((cell) => cell.label !== cell.answer).map((cell) => cell.count));
  const release = () => table.querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", "false");

  /** @param {Cell | undefined} cell */
  function number(cell) {
    if (!cell) return h("td", {}, "·");
    const choose = () => {
      release();
      control.ariaPressed = "true";
      onChoose(cell);
    };
    const control = button(count(cell.count), choose, {
      class: cell.label === cell.answer && "right",
      style: { "--tint": percent(0.08 + 0.3 * Math.min(1, cell.count / worst)) },
      "aria-pressed": "false",
      "aria-label": `${count(cell.count)}: ${t.readAs(cell.label, cell.answer)}`,
    });
    return h("td", {}, control);
  }

  /** @param {string} label @param {string[]} answers */
  function numbersOf(label, answers) {
    const mine = new Map(cells.filter((cell) => cell.label === label).map((cell) => [cell.answer, cell]));
    return answers.map((answer) => number(mine.get(answer)));
  }

  const name = (/** @type {string} */ text) => h("th", { scope: "row" }, text);
  const header = classes ? [t.label, ...classes, t.accuracy] : [t.label, t.answer, t.pictures];
  const body = classes
    ? rows.map(({ label, accuracy }) => h("tr", {}, name(label), numbersOf(label, classes), h("td", {}, percent(accuracy))))
    : cells.map((cell) => h("tr", {}, name(cell.label), name(cell.answer), number(cell)));
  const table = h("table", { class: "diagnose-matrix" },
    h("thead", {}, h("tr", {}, header.map((text) => h("th", { scope: "col" }, text)))),
    h("tbody", {}, body));
  const [title, lead] = classes ? [t.matrix, t.matrixLead] : [t.pairs, t.pairsLead];
  return Object.assign(card(title, h("p", { class: "muted small" }, lead), scrolling(title, table)), { release });
}
