/** Networks with two inputs and one output: each one's answer all over the plane, and every number of the first. */

import { div, fill, h, svg } from "../../dom.js";
import { language } from "../../language.js";
import { t } from "../../strings/lessons.js";
import { field, note, select } from "../../widgets/controls.js";
import { figure, math, prose, svgSymbol } from "../../widgets/math.js";
import { scrolling, table } from "../../widgets/table.js";

/**
 * @import { Lesson } from "./experiment.js"
 * @typedef {{extent: [number, number][], x: [number, number][], y: [number][]}} Plane
 * @typedef {Record<"x" | "y" | "alpha" | "gamma" | "b" | "beta" | "theta" | "y_hat" | "g" | "e" | "delta_gamma" |
 *   "delta_theta", number[]> & Record<"delta_v" | "delta_w", number[][]> & {loss_before: number}} Step
 * @typedef {{landscape: string, boundary: [number, number][], v: number[][], w: number[][], steps: Step[]}} Tiny
 */

const SIZE = 220;

/** @param {Lesson} lesson @param {Plane} plane */
export function planes(lesson, plane) {
  let point = 0;
  /** @type {Tiny[]} */
  let networks = [];

  /** @param {string} viewBox @param {string} description */
  const canvas = (viewBox, description, kind = "") =>
    svg("svg", { viewBox, class: kind, role: "img", "aria-label": description });
  const maps = lesson.runs.map(({ name }) => canvas(`-34 -4 ${SIZE + 38} ${SIZE + 26}`, t.plane(name[language])));
  const drawing = canvas("0 0 360 250", t.network, "lessons-network");
  const [hidden, output] = [scrolling(t.hiddenLayer), scrolling(t.outputLayer)];
  const points = select(plane.x.map((x, k) => [`${k}`, `(${x.map((each) => figure(each)).join(", ")}) → ${plane.y[k]}`]),
    (k) => choose(Number(k)));
  const first = lesson.runs[0].name[language];

  /** @param {number} k */
  function choose(k) {
    points.value = String((point = k));
    show(networks);
  }

  /** @param {Tiny[]} now */
  function show(now) {
    networks = now;
    now.forEach((network, turn) => fill(maps[turn], landscape(network, plane, point, choose)));
    if (!now.length) return;
    const [{ v, w, steps }] = now;
    const step = steps[point];
    fill(drawing, wiring(v, w, step));
    fill(hidden, figures({
      h: step.b.map((_, k) => k + 1), α_h: step.alpha, γ_h: step.gamma, b_h: step.b, e_h: step.e,
      Δv_1h: step.delta_v[0], Δv_2h: step.delta_v[1], Δγ_h: step.delta_gamma, Δw_h: step.delta_w.flat(),
    }));
    fill(output, figures({
      y: step.y, β: step.beta, θ: step.theta, ŷ: step.y_hat, E_k: [step.loss_before], g: step.g, Δθ: step.delta_theta,
    }));
  }

  return {
    show,
    pictures: div("stack tight",
      div("lessons-planes",
        maps.map((map, turn) => h("figure", {}, h("h3", {}, lesson.runs[turn].name[language]), map)),
        h("figure", {}, h("h3", {}, t.weightsOf(first)), drawing)),
      note(prose(t.planeKey))),
    numbers: div("stack",
      div("row spread bottom", h("h3", {}, t.everyNumber(first)), field(t.point, points)),
      hidden,
      output),
  };
}

/** A table with a column for each symbol. @param {Record<string, number[]>} named */
function figures(named) {
  const columns = Object.values(named);
  const rows = columns[0].map((_, k) => columns.map((column) => figure(column[k])));
  return table(Object.keys(named).map((symbol) => math(symbol)), rows);
}

/** @param {Tiny} network @param {Plane} plane @param {number} chosen @param {(k: number) => void} choose */
function landscape({ landscape: href, boundary }, { extent, x, y }, chosen, choose) {
  const [right, up] = extent.map(([low, high]) => (/** @type {number} */ value) => (SIZE * (value - low)) / (high - low));
  /** @param {0 | 1} axis */
  const ends = (axis) => [Math.min, Math.max].map((end) => end(...x.map((point) => point[axis])));
  const frame = { width: SIZE, height: SIZE };
  return [
    svg("image", { ...frame, href }),
    svg("rect", { ...frame, class: "frame" }),
    svg("path", { class: "boundary", d: boundary.map((place) => `M${place.map((share) => share * SIZE)}h0`).join("") }),
    ...x.map(([first, second], k) =>
      svg("g", { class: "point", transform: `translate(${right(first)} ${SIZE - up(second)})`, onclick: () => choose(k) },
        svg("circle", { r: 9, class: k === chosen ? "ring" : "reach" }),
        y[k][0] ? svg("circle", { r: 4.5, class: "yes" }) : svg("path", { d: "M-5.5 0L0 5.5L5.5 0L0 -5.5Z", class: "no" }))),
    ...ends(0).map((tick) => svg("text", { x: right(tick), y: SIZE + 15 }, figure(tick, 2))),
    ...ends(1).map((tick) => svg("text", { x: -18, y: SIZE - up(tick) + 4 }, figure(tick, 2))),
    svg("text", { x: SIZE / 2, y: SIZE + 15 }, svgSymbol("x_1")),
    svg("text", { x: -18, y: SIZE / 2 }, svgSymbol("x_2")),
  ];
}

/** The weights on their lines, and in each unit what it puts out. @param {number[][]} v @param {number[][]} w @param {Step} step */
function wiring(v, w, step) {
  /** @typedef {{x: number, y: number, value: number}} Unit */
  /** @param {number[]} values @param {number} x @param {number} pitch @returns {Unit[]} */
  const column = (values, x, pitch) => values.map((value, k) => ({ x, y: 114 + (k - (values.length - 1) / 2) * pitch, value }));
  const [inputs, hidden, [output]] = [column(step.x, 22, 76), column(step.b, 208, 62), column(step.y_hat, 338, 0)];
  /** @type {[Unit, Unit, number, number][]} from, to, the weight, and how far along the line it is written */
  const lines = hidden.flatMap((unit, k) => [[inputs[0], unit, v[0][k], 0.74], [inputs[1], unit, v[1][k], 0.74], [unit, output, w[k][0], 0.45]]);
  const plain = (/** @type {number} */ value, decimals = 2) => value.toFixed(decimals).replace("-", "−");
  return [
    ...lines.map(([from, to, weight]) =>
      svg("path", { d: `M${from.x} ${from.y}L${to.x} ${to.y}`, class: weight < 0 ? "negative" : "positive", "stroke-width": Math.min(0.6 + Math.abs(weight) / 3, 4) })),
    ...lines.map(([from, to, weight, share]) =>
      svg("text", { class: "weight", x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) + 4 }, plain(weight))),
    ...[...inputs, ...hidden, output].flatMap(({ x, y, value }) =>
      [svg("circle", { cx: x, cy: y, r: 20 }), svg("text", { class: "value", x, y: y + 4 }, plain(value, 3))]),
    ...Object.entries({ x_i: 22, v_ih: 120, b_h: 208, w_h: 272, ŷ: 338 }).map(([symbol, x]) => svg("text", { x, y: 245 }, svgSymbol(symbol))),
  ];
}
