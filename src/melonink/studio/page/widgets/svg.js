/** The parts of a network's diagram, in SVG. */

import { svg } from "../dom.js";

/** @import { Child } from "../dom.js" */

/** @param {string} kind @param {string} viewBox @param {string} description @param {...Child} children */
export const drawing = (kind, viewBox, description, ...children) =>
  svg("svg", { class: kind, viewBox, role: "img", "aria-label": description }, ...children);

/** @param {{x: number, y: number}} from @param {{x: number, y: number}} to */
export const line = (from, to) => `M${from.x} ${from.y}L${to.x} ${to.y}`;

/** The class that colors a weight. @param {number} value */
export const signOf = (value) => (value < 0 ? "negative" : "positive");

/** A red circle or a blue diamond, so that color is not the only signal. @param {boolean} negative @param {number} r */
export const mark = (negative, r) =>
  negative
    ? svg("path", { d: `M${-r} 0L0 ${r}L${r} 0L0 ${-r}Z`, fill: "var(--blue)" })
    : svg("circle", { r, fill: "var(--melon)" });

/** A symbol inside an SVG text, where MathML cannot go. @param {string} text such as "w_hj" */
export function svgSymbol(text) {
  const [base, index] = text.split("_");
  return svg("tspan", { class: "symbol" }, base, index && svg("tspan", { dy: "0.25em", "font-size": "72%" }, index));
}
