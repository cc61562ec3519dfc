/** One stage in words and numbers: its equation, a closer look where there is one to take, and its code. */

import { div, h, svg } from "../../dom.js";
import { t } from "../../strings/explain.js";
import { note } from "../../widgets/controls.js";
import { aligned, breakable, figure, largest, math, number, prose } from "../../widgets/math.js";
import { drawing, svgSymbol } from "../../widgets/svg.js";
import { scrolling, table } from "../../widgets/table.js";
import { STAGES, SYMBOLS } from "./stages.js";

/** @import { Child } from "../../dom.js" */
/** @import { Chain, Layer, Line, Stage, Step } from "./stages.js" */

/** @param {Step} step @param {number} index of the stage @param {[number, number][]} sigmoid points on its curve */
export function detail(step, index, sigmoid) {
  const { name } = STAGES[index];
  const { reference, equation, worked, update } = step.stages[index];
  return [
    h("h2", {}, t.stages[name].title),
    div("explain-equation",
      numbered(math(equation, true), reference),
      aligned(worked),
      update && numbered(breakable(update), "5.5")),
    h("p", {}, prose(t.stages[name].meaning)),
    closerLook(step, name, sigmoid),
  ];
}

/** @param {Child} equation @param {string} reference its number in the book */
const numbered = (equation, reference) =>
  div("row spread", equation, h("span", { class: "reference" }, t.reference(reference)));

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
      return aside(t.missTitle, h("p", {}, prose(t.miss)), div("explain-losses",
        lossTile(t.losses.squared, step.other_losses.squared),
        lossTile(t.losses.cross_entropy, step.other_losses.cross_entropy)));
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
const aside = (title, ...children) => div("explain-aside", h("h3", {}, title), ...children);

/** @param {string} name @param {string[]} lines */
const lossTile = (name, lines) =>
  h("div", {}, h("span", { class: "muted" }, name), lines.map((line) => math(line, true)));

/** A sum's term for each output. The terms that matter are tinted. @param {number[]} terms */
function routes(terms) {
  const most = largest(terms);
  return h("ol", { class: "explain-routes" }, terms.map((term, j) => {
    const style = `--sign: var(${term < 0 ? "--blue" : "--melon"}); --size: ${(30 * Math.abs(term)) / most}%`;
    return h("li", { style }, h("b", {}, j), number(term, Math.abs(term) < 1e-4 ? 2 : 3));
  }));
}

/** The factors side by side, then their product beside the gradient that was measured. @param {Chain} chain */
function chain({ weight, factors, product, measured, gap, nudge }) {
  /** @param {Child} title @param {Child} how @param {Child} value */
  const tile = (title, how, value) => h("div", {}, title, h("span", { class: "muted" }, how), h("b", {}, value));
  return div("explain-chain",
    div("factors", factors.flatMap(({ derivative, formula, value }, place) =>
      [place > 0 && math("×"), tile(math(derivative, true), math(formula), number(value))])),
    h("dl", {},
      h("dt", {}, prose(t.product(weight))), h("dd", {}, number(product, 7)),
      h("dt", {}, prose(t.measured(weight, figure(nudge)))), h("dd", {}, number(measured, 7)),
      h("dt", {}, t.gap), h("dd", {}, number(gap, 1))));
}

/**
 * The sigmoid with one unit's place on it. A unit past either end is drawn at that end.
 * @param {[number, number][]} points @param {number} z @param {number} value
 * @param {string} symbol @param {string} axis
 */
function curve(points, z, value, symbol, axis) {
  const [end] = points[points.length - 1];
  /** @param {number} z @param {number} f */
  const place = (z, f) => [180 + (150 * Math.min(Math.max(z, -end), end)) / end, 100 - 84 * f];
  const [x, y] = place(z, value);
  return drawing("explain-curve", "0 0 360 124", t.curve,
    svg("path", { class: "axis", d: "M30 100H330M180 100V12M30 16H330" }),
    svg("path", { class: "line", d: `M${points.map((point) => place(...point)).join("L")}` }),
    svg("path", { class: "guide", d: `M${x} 100V${y}H30` }),
    svg("circle", { cx: x, cy: y, r: 4.5 }),
    svg("text", { x: 20, y: 20 }, 1), svg("text", { x: 20, y: 104 }, 0),
    svg("text", { x: x + (x > 180 ? 14 : -14), y: y + (x > 180 ? 16 : -10) }, svgSymbol(symbol)),
    svg("text", { x: Math.min(Math.max(x, 55), 305), y: 117 }, svgSymbol(axis), ` = ${figure(z)}`));
}

/** @param {Line[]} lines */
export const source = (lines) => [
  note(t.source, " ", h("code", {}, "melonink/textbook.py")),
  scrolling(t.source, h("pre", { class: "explain-source", lang: "en" }, lines.map(({ number, text, active }) =>
    h(active ? "mark" : "span", { "data-line": number }, text, "\n")))),
];

/** Every number of the step that one needs in order to check it by hand. @param {Step} step */
export function ledger(step) {
  const { h: unit, j } = step.path;
  /** @param {Layer[]} layers @returns {[symbol: string, values: number[]][]} */
  const columns = (...layers) => layers.map((layer) => [SYMBOLS[layer], step[layer]]);
  const outputs = columns("beta", "theta", "y_hat", "y", "g", "delta_theta", "y_hat_after");
  outputs.push([`w_${unit},j`, step.routes.map(({ w }) => w)]);
  const hidden = columns("alpha", "gamma", "b", "e", "delta_gamma");
  hidden.push([`w_h,${j}`, step.w], [`Δw_h,${j}`, step.delta_w]);
  /** @param {typeof hidden} shown */
  const heads = (shown) => shown.map(([symbol]) => math(symbol));
  /** @param {typeof hidden} shown @param {number} k */
  const cells = (shown, k) => shown.map(([, values]) => figure(values[k]));
  const ofOutputs = step.classes.map((name, k) => [k, name, ...cells(outputs, k)]);
  const ofHidden = step.b.map((_, k) => [k, ...cells(hidden, k)]);
  return [
    h("h3", {}, t.outputLayer),
    scrolling(t.outputLayer, table([math("j"), t.class, ...heads(outputs)], ofOutputs, j)),
    h("h3", {}, t.hiddenUnits(step.b.length)),
    scrolling(t.hiddenLayer, table([math("h"), ...heads(hidden)], ofHidden, unit)),
  ];
}
