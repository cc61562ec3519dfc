/** Networks with two inputs and one output: each one's answer all over the plane, and every number of the first. */

import { div, fill, h, svg } from "../../dom.js";
import { language } from "../../language.js";
import { t } from "../../strings/lessons.js";
import { field, note, select } from "../../widgets/controls.js";
import { figure, math, prose } from "../../widgets/math.js";
import { drawing, line, mark, signOf, svgSymbol } from "../../widgets/svg.js";
import { scrolling, table } from "../../widgets/table.js";

/**
 * @import { Lesson } from "./experiment.js"
 * @typedef {{extent: [number, number][], x: [number, number][], y: [number][]}} Plane
 * @typedef {Record<"x" | "y" | "alpha" | "gamma" | "b" | "beta" | "theta" | "y_hat" | "g" | "e" | "delta_gamma" |
 *   "delta_theta", number[]> & Record<"delta_v" | "delta_w", number[][]> & {loss_before: number}} Step
 * @typedef {{landscape: string, boundary: [number, number][], v: number[][], w: number[][], steps: Step[]}} Tiny
 */

const SIZE = 220;
const COLUMNS = { x_i: 22, v_ih: 120, b_h: 208, w_h: 272, ŷ: 338 };

/** @param {Lesson} lesson @param {Plane} plane */
export function planes(lesson, plane) {
  let point = 0;
  /** @type {Tiny[]} */
  let networks = [];

  const maps = lesson.runs.map(({ name }) => drawing("", `-34 -4 ${SIZE + 38} ${SIZE + 26}`, t.plane(name[language])));
  const network = drawing("lessons-network", "0 0 360 250", t.network);
  const [hidden, output] = [scrolling(t.hiddenLayer), scrolling(t.outputLayer)];
  const points = select(plane.x.map(([x1, x2], k) => [`${k}`, `(${figure(x1)}, ${figure(x2)}) → ${plane.y[k]}`]),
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
    now.forEach((tiny, turn) => fill(maps[turn], landscape(tiny, plane, point, choose)));
    if (!now.length) return;
    const [{ v, w, steps }] = now;
    const step = steps[point];
    fill(network, wiring(v, w, step));
    fill(hidden, figures({
      h: step.b.map((_, k) => k + 1), α_h: step.alpha, γ_h: step.gamma, b_h: step.b, e_h: step.e,
      Δv_1h: step.delta_v[0], Δv_2h: step.delta_v[1], Δγ_h: step.delta_gamma, Δw_h: step.delta_w.flat(),
    }));
    fill(output, figures({
      y: step.y, β: step.beta, θ: step.theta, ŷ: step.y_hat,
      E_k: [step.loss_before], g: step.g, Δθ: step.delta_theta,
    }));
  }

  return {
    show,
    pictures: div("stack tight",
      div("lessons-planes",
        maps.map((map, turn) => h("figure", {}, h("h3", {}, lesson.runs[turn].name[language]), map)),
        h("figure", {}, h("h3", {}, t.weightsOf(first)), network)),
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
  const [[left, right], [bottom, top]] = extent;
  const across = (/** @type {number} */ x1) => (SIZE * (x1 - left)) / (right - left);
  const down = (/** @type {number} */ x2) => (SIZE * (top - x2)) / (top - bottom);
  /** @param {0 | 1} axis */
  const ends = (axis) => [Math.min, Math.max].map((end) => end(...x.map((point) => point[axis])));
  const frame = { width: SIZE, height: SIZE };
  return [
    svg("image", { ...frame, href }),
    svg("rect", { ...frame, class: "frame" }),
    svg("path", { class: "boundary", d: boundary.map((place) => `M${place.map((share) => share * SIZE)}h0`).join("") }),
    ...x.map(([x1, x2], k) =>
      svg("g", { class: "point", transform: `translate(${across(x1)} ${down(x2)})`, onclick: () => choose(k) },
        svg("circle", { r: 9, class: k === chosen ? "ring" : "reach" }),
        mark(!y[k][0], 5))),
    ...ends(0).map((tick) => svg("text", { x: across(tick), y: SIZE + 15 }, figure(tick, 2))),
    ...ends(1).map((tick) => svg("text", { x: -18, y: down(tick) + 4 }, figure(tick, 2))),
    svg("text", { x: SIZE / 2, y: SIZE + 15 }, svgSymbol("x_1")),
    svg("text", { x: -18, y: SIZE / 2 }, svgSymbol("x_2")),
  ];
}

/** The weights on their lines, and in each unit what it puts out.
 * @param {number[][]} v @param {number[][]} w @param {Step} step */
function wiring(v, w, step) {
  /** @param {number[]} values @param {number} x @param {number} pitch */
  const column = (values, x, pitch) =>
    values.map((value, k) => ({ x, y: 114 + (k - (values.length - 1) / 2) * pitch, value }));
  const inputs = column(step.x, COLUMNS.x_i, 76);
  const hidden = column(step.b, COLUMNS.b_h, 62);
  const [output] = column(step.y_hat, COLUMNS.ŷ, 0);
  // A weight is written `along` its line, where the lines do not cross.
  const weights = hidden.flatMap((unit, k) => [
    ...inputs.map((input, i) => ({ from: input, to: unit, value: v[i][k], along: 0.74 })),
    { from: unit, to: output, value: w[k][0], along: 0.45 },
  ]);
  /** @param {string} kind @param {number} x @param {number} y @param {string} text */
  const written = (kind, x, y, text) => svg("text", { class: kind, x, y: y + 4 }, text.replace("-", "−"));
  return [
    ...weights.map(({ from, to, value }) =>
      svg("path", { d: line(from, to), class: signOf(value), "stroke-width": Math.min(0.6 + Math.abs(value) / 3, 4) })),
    ...weights.map(({ from, to, value, along }) =>
      written("weight", from.x + along * (to.x - from.x), from.y + along * (to.y - from.y), value.toFixed(2))),
    ...[...inputs, ...hidden, output].flatMap(({ x, y, value }) =>
      [svg("circle", { cx: x, cy: y, r: 20 }), written("value", x, y, value.toFixed(3))]),
    ...Object.entries(COLUMNS).map(([symbol, x]) => svg("text", { x, y: 245 }, svgSymbol(symbol))),
  ];
}
