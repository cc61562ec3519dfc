/** The network as Fig. 5.7 draws it, inputs below and outputs above, with the part at work lit. */

import { svg } from "../../dom.js";
import { t } from "../../strings/explain.js";
import { largest } from "../../widgets/math.js";
import { drawing, line, mark, signOf, svgSymbol } from "../../widgets/svg.js";
import { SYMBOLS } from "./stages.js";

/**
 * @import { Layer, Path, Stage, Step } from "./stages.js"
 * @typedef {{x: number, y: number, r: number, index: number}} Unit
 * @typedef {(part: Partial<Path>, stage?: Stage["name"]) => void} Choose follow another path, and turn to a stage
 */

const [WIDTH, HEIGHT, SIDE] = [380, 436, 28];
const [OUTPUT_Y, HIDDEN_Y, PICTURE_Y, PICTURE] = [66, 196, 296, 112];
const [MIDDLE_X, RIGHT_X] = [(WIDTH - PICTURE) / 2, WIDTH - PICTURE];
const [MOST_OUTPUTS, MOST_HIDDEN, HIDDEN_IN_A_ROW] = [10, 128, 32];

/** @param {Step} step @param {Stage} stage @param {Choose} choose */
export function diagram(step, stage, choose) {
  const { i, h, j } = step.path;
  const outputs = arrange(step.y.length, j, MOST_OUTPUTS, MOST_OUTPUTS, OUTPUT_Y, 13);
  const hidden = arrange(step.b.length, h, MOST_HIDDEN, HIDDEN_IN_A_ROW, HIDDEN_Y, 9);
  const [output, unit] = [outputs[j % MOST_OUTPUTS], hidden[h % MOST_HIDDEN]];
  const pixel = { ...pixelAt(i, MIDDLE_X), r: 3, index: i };
  const [changing, back] = [stage.phase === "update", stage.lit === "back"];
  const [from, to] = back ? [output, unit] : [unit, output];
  const cone = `M${MIDDLE_X} ${PICTURE_Y}L${unit.x} ${unit.y}L${MIDDLE_X + PICTURE} ${PICTURE_Y}Z`;

  /** The value that fills a unit. @param {Layer} layer */
  const full = (layer) => (/^(b|y_hat)(_after)?$/.test(layer) ? 1 : largest(step[layer]));

  /** A line for each weight, as thick as its value is large.
   * @param {Unit[]} ends @param {Unit} hub @param {number[]} values @param {"h" | "j"} key */
  function fan(ends, hub, values, key) {
    const [most, faintest] = [largest(values), key === "j" ? 0.45 : 0.15];
    return ends.map((end) => {
      const [d, value] = [line(end, hub), values[end.index]];
      const size = Math.abs(value) / most;
      return svg("g", { class: "weight", onclick: () => choose({ [key]: end.index }, "delta_w") },
        svg("path", { d, class: signOf(value), "stroke-width": 0.5 + 2 * size, opacity: faintest + 0.55 * size }),
        svg("path", { d, class: "reach" }));
    });
  }

  /** @param {Unit[]} units @param {Layer | undefined} layer @param {"h" | "j"} key */
  function layerOf(units, layer, key) {
    const most = layer ? full(layer) : 1;
    return units.map(({ x, y, r, index }) => {
      const value = layer ? step[layer][index] : 0;
      const onclick = () => choose({ [key]: index });
      return svg("g", { class: `unit ${key}`, transform: `translate(${x} ${y})`, onclick },
        svg("title", {}, `${key} = ${index}`),
        index === step.path[key] && stage.lit !== "input" && svg("circle", { r: r + 3, class: "ring" }),
        svg("circle", { r, class: "shell" }),
        mark(value < 0, Math.sqrt(Math.abs(value) / most) * r));
    });
  }

  /** An output's class, and its value. @param {Unit} output */
  function above({ x, y, r, index }) {
    const [top, wanted, layer] = [y - r, step.y[index] === 1, stage.output];
    return [
      wanted && svg("rect", { x: x - 15, y: top - 35, width: 30, height: 16, rx: 8, class: "target" }),
      svg("text", { x, y: top - 23, class: wanted ? "class wanted" : "class" }, step.classes[index].slice(0, 4)),
      layer && svg("text", { x, y: top - 7, class: "value" }, short(step[layer][index], full(layer))),
    ];
  }

  /** @param {string} href @param {number} x @param {string[]} symbols @param {Stage["name"]} [opens] */
  function map(href, x, symbols, opens) {
    const [frame, spot] = [{ x, y: PICTURE_Y, width: PICTURE, height: PICTURE }, pixelAt(i, x)];
    const onclick = (/** @type {MouseEvent} */ event) => choose({ i: pixelUnder(event) }, opens);
    const first = x + PICTURE / 2 - 8 * (symbols.length - 1);
    return svg("g", { class: opens ? "map" : "map ink" },
      svg("rect", { ...frame, rx: 5, class: "ground" }),
      svg("image", { ...frame, href, onclick }),
      svg("rect", { x: spot.x - 3.5, y: spot.y - 3.5, width: 7, height: 7, class: "spot" }),
      symbols.map((symbol, place) => svg("text", { x: first + 16 * place, y: HEIGHT - 10 }, svgSymbol(symbol))));
  }

  return drawing("explain-diagram", `0 0 ${WIDTH} ${HEIGHT}`, t.diagram(i, h, j),
    svg("path", { class: "web", d: hidden.flatMap((a) => outputs.map((b) => line(a, b))).join("") }),
    svg("path", { class: stage.lit === "v" ? "cone lit" : "cone", d: cone }),
    stage.lit === "w" && fan(hidden, output, changing ? step.delta_w : step.w, "h"),
    back && fan(outputs, unit, step.routes.map((route) => -route.share), "j"),
    map(step.maps.v, 0, ["v_ih"], "delta_v"),
    map(step.seen, MIDDLE_X, ["x_i"]),
    changing
      ? map(step.maps.delta_v, RIGHT_X, ["Δv_ih"], "delta_v")
      : map(step.maps.terms, RIGHT_X, ["v_ih", "x_i"], "alpha"),
    layerOf(hidden, stage.hidden, "h"),
    layerOf(outputs, stage.output, "j"),
    outputs.flatMap(above),
    edge(pixel, unit, PICTURE_Y - 38, `v_${i},${h}`, stage.lit === "v", () => choose({}, "delta_v")),
    edge(from, to, (from.y + to.y) / 2, `w_${h},${j}`, stage.lit === "w" || back, () => choose({}, "delta_w")),
    caption(t.outputLayer, outputs, step.y.length, stage.output, 9),
    caption(t.hiddenLayer, hidden, step.b.length, stage.hidden, hidden[hidden.length - 1].y + 24, unit.x < WIDTH / 3),
    svg("text", { x: 0, y: PICTURE_Y - 8, class: "caption" }, t.incoming(h)));
}

/**
 * The chosen path's weight: an arrow, with its symbol at the height `y`.
 * @param {Unit} from @param {Unit} to @param {number} y @param {string} symbol @param {boolean} lit
 * @param {() => void} onclick
 */
function edge(from, to, y, symbol, lit, onclick) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const tip = Math.hypot(dx, dy) - to.r - 4;
  return svg("g", { class: lit ? "edge lit" : "edge", onclick },
    svg("g", { transform: `translate(${from.x} ${from.y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})` },
      svg("path", { d: `M${from.r} 0H${tip - 2}`, class: "shaft" }),
      lit && svg("path", { d: `M${tip} 0l-9 -4.5v9z`, class: "tip" })),
    svg("g", { transform: `translate(${from.x + (dx * (y - from.y)) / dy} ${y})` },
      svg("rect", { x: -27, y: -10, width: 54, height: 21, rx: 10.5 }),
      svg("text", { y: 3 }, svgSymbol(symbol))));
}

/** A layer's name, and what its units show.
 * @param {string} name @param {Unit[]} units @param {number} total
 * @param {Layer | undefined} layer @param {number} y */
const caption = (name, units, total, layer, y, right = false) =>
  svg("text", { x: right ? WIDTH : 0, y, class: right ? "caption right" : "caption" },
    units.length < total ? t.someOf(name, units[0].index, units[0].index + units.length - 1, total) : name,
    layer && [" · ", svgSymbol(SYMBOLS[layer])]);

/**
 * Places for a layer's units, in centered rows. Of a large layer, only the block that holds `chosen` is drawn.
 * @param {number} total @param {number} chosen @param {number} most @param {number} inARow
 * @param {number} top @param {number} radius @returns {Unit[]}
 */
function arrange(total, chosen, most, inARow, top, radius) {
  const first = chosen - (chosen % most);
  const count = Math.min(most, total - first);
  const columns = Math.ceil(count / Math.ceil(count / inARow));
  const pitch = Math.min((WIDTH - 8) / columns, 60);
  return Array.from({ length: count }, (_, place) => ({
    x: WIDTH / 2 + ((place % columns) - (columns - 1) / 2) * pitch,
    y: top + Math.floor(place / columns) * pitch,
    r: Math.min(radius, pitch / 2 - 0.6),
    index: first + place,
  }));
}

/** @param {number} i @param {number} left of the picture */
const pixelAt = (i, left) => ({
  x: left + (((i % SIDE) + 0.5) * PICTURE) / SIDE,
  y: PICTURE_Y + ((Math.floor(i / SIDE) + 0.5) * PICTURE) / SIDE,
});

/** The input that was clicked on a picture. @param {MouseEvent} event */
function pixelUnder({ target, clientX, clientY }) {
  const { left, top, width } = /** @type {Element} */ (target).getBoundingClientRect();
  const cell = (/** @type {number} */ offset) => Math.min(Math.max(Math.floor((SIDE * offset) / width), 0), SIDE - 1);
  return cell(clientY - top) * SIDE + cell(clientX - left);
}

/** Few enough characters to fit above an output. @param {number} value @param {number} scale */
function short(value, scale) {
  const size = Math.abs(value);
  if (size < 0.0005) return size < scale / 100 ? "≈0" : value.toExponential(0).replaceAll("-", "−");
  return (value < 0 ? "−" : "") + size.toFixed(size < 1 ? 3 : size < 100 ? 1 : 0).replace(/^0/, "");
}
