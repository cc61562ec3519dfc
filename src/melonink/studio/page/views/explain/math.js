/** Typesetting the library's equations, plain text in which `_` starts a subscript, as MathML. */

import { configure, h } from "../../dom.js";

/** @import { Child } from "../../dom.js" */

/** @param {string} namespace */
const builder = (namespace) =>
  /** @param {string} tag @param {Record<string, any>} [properties] @param {...Child} children */
  (tag, properties = {}, ...children) => configure(document.createElementNS(namespace, tag), properties, ...children);

/** Like `h`, for MathML and for SVG. */
const m = builder("http://www.w3.org/1998/Math/MathML");
export const svg = builder("http://www.w3.org/2000/svg");

const TOKEN = new RegExp(
  [
    /(?<over>∂[^\s/]+)\/(?<under>∂\S+)/, // a derivative
    /\[(?<top>[^\]]+)\]\/\[(?<bottom>[^\]]+)\]/,
    /\((?<squared>[^()]+)\)²/,
    /(?<digits>[\d.]+)(?:e\+?(?<exponent>−?\d+))?/,
    /(?<symbol>pixel|\p{L})(?<prime>′)?(?:_(?<index>[a-z\d]+(?:,[a-z\d]+)?))?/u,
    /(?<sign>\S)/,
  ].map((pattern) => pattern.source).join("|"),
  "gu",
);

/** @param {string} text @returns {Element} */
const row = (text) => m("mrow", {}, [...text.matchAll(TOKEN)].map((match) => token(match, text)));

/** @param {RegExpExecArray} match @param {string} text */
function token({ groups = {}, index: position }, text) {
  const { over, under, top, bottom, squared, digits, exponent, symbol, prime, index, sign } = groups;
  if (over ?? top) return m("mfrac", {}, row(over ?? top), row(under ?? bottom));
  if (squared) return m("msup", {}, row(`(${squared})`), m("mn", {}, 2));
  if (exponent) return m("mrow", {}, m("mn", {}, digits), tight("×"), m("msup", {}, m("mn", {}, 10), m("mn", {}, exponent)));
  if (digits) return m("mn", {}, digits);
  if (sign === "½") return m("mfrac", { displaystyle: "false" }, m("mn", {}, 1), m("mn", {}, 2));
  // In this notation a sign stands between spaces only when it joins two terms.
  if (sign) return /[=+−×/]/.test(sign) && text[position + 1] === " " ? m("mo", { form: "infix" }, sign) : tight(sign);

  const lower = index && m("mrow", {}, index.split(/([a-z]+)/).map((part, place) => part && m(place % 2 ? "mi" : "mn", {}, part)));
  if (symbol === "Σ") return m("munder", { class: "sum" }, m("mo", {}, symbol), lower);
  const upright = symbol === "Δ" || symbol === "pixel";
  const base = m("mi", { mathvariant: upright && "normal" }, symbol + (prime ?? ""));
  return m("mrow", { class: text[position - 1] === " " && "spaced" }, lower ? m("msub", {}, level(base), lower) : base);
}

/** Without this, a letter with a tail such as g would push its subscript lower than its neighbours'.
 * @param {Element} letter */
const level = (letter) => m("mpadded", { depth: "0px" }, letter);

/** @param {string} sign */
const tight = (sign) => m("mo", { lspace: 0, rspace: 0, stretchy: "false" }, sign);

/** @param {string} text @param {boolean} [large] fractions and sums at their full height */
export const math = (text, large = false) => m("math", { displaystyle: String(large) }, row(text));

/** A sentence whose formulas stand between dollar signs. @param {string} text */
export const prose = (text) =>
  text.split(/(\$[^$]+\$\p{P}?)/u).map((part) => {
    const [words, formula, punctuation] = part.split("$");
    return formula ? h("span", { class: "unbroken" }, math(formula), punctuation) : words;
  });

/** A formula that may break before each plus, which MathML cannot do by itself. @param {string} text */
export const breakable = (text) => h("span", { class: "terms" }, text.split(/ (?=\+ [^…]|× \[)/).map((part) => math(part, true)));

/** "a = b = c" with each equals sign on a line of its own, under the one before. @param {string} text */
export function aligned(text) {
  const [left, ...sides] = text.split(" = ");
  return h("div", { class: "aligned" }, math(left), sides.flatMap((side) => [math("= "), breakable(side)]));
}

/** A number for a table, to four significant digits. @param {number} value */
export function figure(value, digits = 4) {
  const rounded = Number(value.toPrecision(digits));
  const text = rounded && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
  return text.replaceAll("-", "−");
}

/** @param {number} value */
export const number = (value, digits = 4) => math(figure(value, digits));

/** The size to which a picture of these values is scaled. @param {number[]} values */
export const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);

/**
 * A table whose first column names the rows.
 * @param {Child[]} head @param {Child[][]} rows @param {number} [chosen] the row to stress
 */
export const table = (head, rows, chosen) =>
  h("table", { class: "figures" },
    h("thead", {}, h("tr", {}, head.map((cell) => h("th", { scope: "col" }, named(cell))))),
    h("tbody", {}, rows.map(([name, ...cells], index) =>
      h("tr", { class: index === chosen && "chosen" }, h("th", { scope: "row" }, named(name)), cells.map((cell) => h("td", {}, cell))))));

/** A screen reader repeats a header for every cell, and needs it as plain text. @param {Child} header */
function named(header) {
  if (header instanceof MathMLElement) header.ariaLabel = header.textContent;
  return header;
}

/** A symbol inside an SVG text, where MathML cannot go. @param {string} text such as "w_hj" */
export function svgSymbol(text) {
  const [base, index] = text.split("_");
  return svg("tspan", { class: "symbol" }, base, index && svg("tspan", { dy: "0.25em", "font-size": "72%" }, index));
}
