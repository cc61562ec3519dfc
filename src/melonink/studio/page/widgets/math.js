/** Typesetting the library's equations, plain text in which `_` starts a subscript, as MathML. */

import { div, h, mathml as m } from "../dom.js";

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
  if (squared) return m("msup", {}, row(`(${squared})`), mn(2));
  if (exponent) return m("mrow", {}, mn(digits), tight("×"), m("msup", {}, mn(10), mn(exponent)));
  if (digits) return mn(digits);
  if (sign === "½") return m("mfrac", { displaystyle: "false" }, mn(1), mn(2));
  // In this notation a sign stands between spaces only when it joins two terms.
  if (sign) return /^[=+−×/] /.test(text.slice(position)) ? m("mo", { form: "infix" }, sign) : tight(sign);

  const parts = index?.match(/[a-z]+|[^a-z]+/g);
  const lower = parts && m("mrow", {}, parts.map((part) => (/[a-z]/.test(part) ? m("mi", {}, part) : mn(part))));
  if (symbol === "Σ") return m("munder", { class: "sum" }, m("mo", {}, symbol), lower);
  const upright = symbol === "Δ" || symbol === "pixel";
  const base = m("mi", { mathvariant: upright && "normal" }, symbol + (prime ?? ""));
  return m("mrow", { class: text[position - 1] === " " && "spaced" }, lower ? m("msub", {}, level(base), lower) : base);
}

/** Without this, a letter with a tail such as g would push its subscript lower than its neighbours'.
 * @param {Element} letter */
const level = (letter) => m("mpadded", { depth: "0px" }, letter);

/** @param {string | number} digits */
const mn = (digits) => m("mn", {}, digits);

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
export const breakable = (text) =>
  h("span", { class: "terms" }, text.split(/ (?=\+ [^…]|× \[)/).map((part) => math(part, true)));

/** "a = b = c" with each equals sign on a line of its own, under the one before. @param {string} text */
export function aligned(text) {
  const [left, ...sides] = text.split(" = ");
  return div("aligned", math(left), sides.flatMap((side) => [math("= "), breakable(side)]));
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
export const largest = (values) =>
  values.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
