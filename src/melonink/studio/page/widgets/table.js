/** Tables, and a frame for whatever may be wider than the screen. */

import { h } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * A table whose first column names the rows.
 * @param {Child[]} head @param {Child[][]} rows @param {number} [chosen] the row to stress
 */
export const table = (head, rows, chosen) =>
  h("table", {},
    h("thead", {}, h("tr", {}, head.map((cell) => header(cell, "col")))),
    h("tbody", {}, rows.map(([name, ...cells], index) =>
      h("tr", { class: index === chosen && "chosen" }, header(name, "row"), cells.map((cell) => h("td", {}, cell))))));

/** A screen reader repeats a header for every cell, and needs it as plain text.
 * @param {Child} content @param {"col" | "row"} scope */
function header(content, scope) {
  if (content instanceof MathMLElement) content.ariaLabel = content.textContent;
  return h("th", { scope }, content);
}

/** A frame in which something wide scrolls sideways, by keyboard too. @param {string} label @param {Child} [content] */
export const scrolling = (label, content) =>
  h("div", { class: "scroll", role: "group", tabindex: 0, "aria-label": label }, content);
