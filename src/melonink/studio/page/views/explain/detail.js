/** One stage in words and numbers: its equation, a closer look where there is one to take, and its code. */

import { h } from "../../dom.js";
import { scrolling } from "../../widgets/controls.js";
import { aligned, breakable, figure, largest, math, number, prose, svg, svgSymbol, table } from "./math.js";
import { STAGES, SYMBOLS } from "./stages.js";
import { t } from "./strings.js";

/** @import { Child } from "../../dom.js" */
/** @import { Chain, Layer, Line, Stage, Step } from "./stages.js" */

/** @param {Step} step @param {number} index of the stage @param {[number, number][]} sigmoid points on its curve */
export function detail(step, index, sigmoid) {
  const { name } = STAGES[index];
  const { reference, equation, worked, update } = step.stages[index];
  return [
    h("h2", {}, t.stages[name].title),
    h("div", { class: "explain-equation" },
      h("div", { class: "row spread" }, math(equation, true), h("span", { class: "reference" }, t.reference(reference))),
      aligned(worked),
      update && h("div", { class: "row spread" }, breakable(update), h("span", { class: "reference" }, t.reference("5.5")))),
    h("p", {}, prose(t.stages[name].meaning)),
    closerLook(step, name, sigmoid),
  ];
}

/** @param {Step} step @param {Stage["name"]} name @param {[number, number][]} sigmoid */
function closerLook(step, name, sigmoid) {
  const { h: unit, j } = step.path;
  switch (name) {
    case "x":
      return aside(t.howTitle, h("ul", {}, t.how.map((line) => h("li", {}, prose(line)))));
    case "b":
      return curve(sigmoid, step.net_input.b, step.b[unit], "b_h", "α − γ");
    case "y_hat":
      return curve(sigmoid, step.net_input.y_hat, step.y_hat[j], "ŷ_j", "β − θ");
    case "g":
      return aside(t.missTitle, h("p", {}, prose(t.miss)),
        h("div", { class: "explain-losses" }, /** @type {const} */ (["squared", "cross_entropy"]).map((loss) =>
          h("div", {}, h("span", { class: "muted" }, t.losses[loss]), step.other_losses[loss].map((line) => math(line, true))))));
    case "e":
      return aside(t.routesTitle, h("p", {}, prose(t.routes)), routes(step.routes.map(({ share }) => -share)));
    case "delta_w":
      return aside(t.chainOfW, chain(step.chain_w));
    case "delta_v":
      return aside(t.chainOfV, chain(step.chain_v), h("p", {}, prose(t.everyOutput)),
        routes(step.routes.map(({ share }) => share)));
    case "y_hat_after":
      return aside(step.loss_after > step.loss_before ? t.rose : t.fell,
        table([t.quantity, t.before, t.after], [
          [math(`ŷ_${j}`), number(step.y_hat[j], 6), number(step.y_hat_after[j], 6)],
          [math("E_k"), number(step.loss_before, 6), number(step.loss_after, 6)],
        ]));
    default:
      return null;
  }
}

/** @param {string} title @param {...Child} children */
const aside = (title, ...children) => h("div", { class: "explain-aside" }, h("h3", {}, title), ...children);

/** A sum's term for each output. The terms that matter are tinted. @param {number[]} terms */
function routes(terms) {
  const most = largest(terms);
  return h("ol", { class: "explain-routes" }, terms.map((term, j) => {
    const style = { "--sign": term < 0 ? "var(--blue)" : "var(--melon)", "--size": `${(30 * Math.abs(term)) / most}%` };
    return h("li", { style }, h("b", {}, j), number(term, Math.abs(term) < 1e-4 ? 2 : 3));
  }));
}

/** The factors side by side, then their product beside the gradient that was measured. @param {Chain} chain */
function chain({ weight, factors, product, measured, gap, nudge }) {
  /** @param {Child} title @param {Child} how @param {Child} value */
  const tile = (title, how, value) => h("div", {}, title, h("span", { class: "muted" }, how), h("b", {}, value));
  return h("div", { class: "explain-chain" },
    h("div", { class: "factors" }, factors.flatMap(({ derivative, formula, value }, place) =>
      [place > 0 && math("×"), tile(math(derivative, true), math(formula), number(value))])),
    h("dl", {},
      h("dt", {}, prose(t.product(weight))), h("dd", {}, number(product, 7)),
      h("dt", {}, prose(t.measured(weight, figure(nudge)))), h("dd", {}, number(measured, 7)),
      h("dt", {}, t.gap), h("dd", {}, number(gap, 1))));
}

/**
 * The sigmoid with one unit's place on it. A unit past either end is drawn at that end.
 * @param {[number, number][]} points @param {number} z @param {number} value @param {string} symbol @param {string} axis
 */
function curve(points, z, value, symbol, axis) {
  const [end] = points[points.length - 1];
  const place = (/** @type {number} */ z, /** @type {number} */ f) => [180 + (150 * Math.min(Math.max(z, -end), end)) / end, 100 - 84 * f];
  const [x, y] = place(z, value);
  return svg("svg", { class: "explain-curve", viewBox: "0 0 360 124", role: "img", "aria-label": t.curve },
    svg("path", { class: "axis", d: "M30 100H330M180 100V12M30 16H330" }),
    svg("path", { class: "line", d: `M${points.map((point) => place(...point)).join("L")}` }),
    svg("path", { class: "drop", d: `M${x} 100V${y}H30` }),
    svg("circle", { cx: x, cy: y, r: 4.5 }),
    svg("text", { x: 20, y: 20 }, 1), svg("text", { x: 20, y: 104 }, 0),
    svg("text", { x: x + (x > 180 ? 14 : -14), y: y + (x > 180 ? 16 : -10) }, svgSymbol(symbol)),
    svg("text", { x: Math.min(Math.max(x, 55), 305), y: 117 }, svgSymbol(axis), ` = ${figure(z)}`));
}

/** @param {Line[]} lines */
export const source = (lines) => [
  h("p", { class: "muted small" }, t.source, " ", h("code", {}, "melonink/textbook.py")),
  scrolling(t.source, h("pre", { class: "explain-source", lang: "en" }, lines.map(({ number, text, active }) =>
    h(active ? "mark" : "span", { "data-line": number }, text, "\n")))),
];

/** Every number of the step that one needs in order to check it by hand. @param {Step} step */
export function ledger(step) {
  const { h: unit, j } = step.path;
  /** @param {Layer[]} layers */
  const heads = (layers) => layers.map((layer) => math(SYMBOLS[layer]));
  /** @type {Layer[]} */
  const ofOutputs = ["beta", "theta", "y_hat", "y", "g", "delta_theta", "y_hat_after"];
  /** @type {Layer[]} */
  const ofHidden = ["alpha", "gamma", "b", "e", "delta_gamma"];
  const outputs = table([math("j"), t.class, ...heads(ofOutputs), math(`w_${unit},j`)],
    step.classes.map((name, k) => [k, name, ...ofOutputs.map((layer) => figure(step[layer][k])), figure(step.routes[k].w)]), j);
  const hidden = table([math("h"), ...heads(ofHidden), math(`w_h,${j}`), math(`Δw_h,${j}`)],
    step.b.map((_, k) => [k, ...[...ofHidden, /** @type {const} */ ("w"), /** @type {const} */ ("delta_w")].map((layer) => figure(step[layer][k]))]), unit);
  return [h("h3", {}, t.outputLayer), scrolling(t.outputLayer, outputs), h("h3", {}, t.hiddenUnits(step.b.length)), scrolling(t.hiddenLayer, hidden)];
}
