/** The network as Fig. 5.7 draws it, inputs below and outputs above, with the part at work lit. */

import { fill, svg } from "../../dom.js";
import { t } from "../../strings/explain.js";
import { largest, svgSymbol } from "../../widgets/math.js";
import { SYMBOLS } from "./stages.js";

/** @import { Layer, Path, Stage, Step } from "./stages.js" */
/** @typedef {{x: number, y: number, r: number, index: number}} Unit */

const [WIDTH, HEIGHT, SIDE] = [380, 436, 28];
const [OUTPUT_Y, HIDDEN_Y, PICTURE_Y, PICTURE] = [66, 196, 296, 112];
const [MOST_OUTPUTS, MOST_HIDDEN, HIDDEN_IN_A_ROW] = [10, 128, 32];

/** @param {(part: Partial<Path>, stage?: Stage["name"]) => void} choose follow another path, and turn to a stage */
export function diagram(choose) {
  const element = svg("svg", { class: "explain-diagram", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" });

  /** @param {Step} step @param {Stage} stage */
  function show(step, stage) {
    const { i, h, j } = step.path;
    const outputs = arrange(step.y.length, j, MOST_OUTPUTS, MOST_OUTPUTS, OUTPUT_Y, 13);
    const hidden = arrange(step.b.length, h, MOST_HIDDEN, HIDDEN_IN_A_ROW, HIDDEN_Y, 9);
    const [output, unit] = [outputs[j % MOST_OUTPUTS], hidden[h % MOST_HIDDEN]];
    const left = (WIDTH - PICTURE) / 2;
    const pixel = { ...pixelAt(i, left), r: 3, index: i };
    const changing = stage.phase === "update";

    /** The value that fills a unit. @param {Layer} layer */
    const scale = (layer) => (/^(b|y_hat)(_after)?$/.test(layer) ? 1 : largest(step[layer]));

    /** A line for each weight, as thick as its value is large. @param {Unit[]} ends @param {Unit} hub
     * @param {number[]} values @param {"h" | "j"} key */
    function fan(ends, hub, values, key) {
      const most = largest(values);
      return ends.map((end) => {
        const [value, d] = [values[end.index], `M${end.x} ${end.y}L${hub.x} ${hub.y}`];
        const size = Math.abs(value) / most;
        return svg("g", { class: "weight", onclick: () => choose({ [key]: end.index }, "delta_w") },
          svg("path", { d, class: signOf(value), "stroke-width": 0.5 + 2 * size, opacity: (key === "j" ? 0.45 : 0.15) + 0.55 * size }),
          svg("path", { d, class: "reach" }));
      });
    }

    /** @param {Unit[]} units @param {Layer | undefined} layer @param {"h" | "j"} key */
    function layerOf(units, layer, key) {
      const most = layer ? scale(layer) : 1;
      return units.map(({ x, y, r, index }) => {
        const value = layer ? step[layer][index] : 0;
        const size = Math.sqrt(Math.abs(value) / most) * r;
        const lit = index === step.path[key] && stage.lit !== "input";
        return svg("g", { class: `unit ${key}`, transform: `translate(${x} ${y})`, onclick: () => choose({ [key]: index }) },
          svg("title", {}, `${key} = ${index}`),
          lit && svg("circle", { r: r + 3, class: "ring" }),
          svg("circle", { r, class: "shell" }),
          value < 0
            ? svg("path", { d: `M${-size} 0L0 ${size}L${size} 0L0 ${-size}Z`, class: "negative" })
            : svg("circle", { r: size, class: "positive" }));
      });
    }

    /** @param {string} href @param {number} x @param {string[]} symbols @param {Stage["name"]} [opens] */
    function picture(href, x, symbols, opens) {
      const frame = { x, y: PICTURE_Y, width: PICTURE, height: PICTURE };
      const onclick = (/** @type {MouseEvent} */ event) => {
        const box = /** @type {Element} */ (event.target).getBoundingClientRect();
        const cell = (/** @type {number} */ share) => Math.min(Math.max(Math.floor(share * SIDE), 0), SIDE - 1);
        choose({ i: cell((event.clientY - box.top) / box.height) * SIDE + cell((event.clientX - box.left) / box.width) }, opens);
      };
      const spot = pixelAt(i, x);
      return svg("g", { class: opens ? "map" : "map ink" },
        svg("rect", { ...frame, rx: 5, class: "ground" }),
        svg("image", { ...frame, href, onclick }),
        svg("rect", { x: spot.x - 3.5, y: spot.y - 3.5, width: 7, height: 7, class: "spot" }),
        symbols.map((symbol, place) => svg("text", { x: x + PICTURE / 2 + 16 * place - 8 * (symbols.length - 1), y: HEIGHT - 10 }, svgSymbol(symbol))));
    }

    /** The chosen path's weight. @param {Unit} from @param {Unit} to @param {string} symbol @param {boolean} lit
     * @param {Stage["name"]} opens */
    function edge(from, to, symbol, lit, opens) {
      const length = Math.hypot(to.x - from.x, to.y - from.y);
      const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
      const tip = length - to.r - 4;
      const share = opens === "delta_v" ? (from.y - PICTURE_Y + 38) / (from.y - to.y) : 0.5;
      const middle = `translate(${from.x + share * (to.x - from.x)} ${from.y + share * (to.y - from.y)})`;
      return svg("g", { class: lit ? "edge lit" : "edge", onclick: () => choose({}, opens) },
        svg("g", { transform: `translate(${from.x} ${from.y}) rotate(${angle})` },
          svg("path", { d: `M${from.r} 0H${tip - 2}`, class: "shaft" }),
          lit && svg("path", { d: `M${tip} 0l-9 -4.5v9z`, class: "tip" })),
        svg("g", { transform: middle }, svg("rect", { x: -27, y: -10, width: 54, height: 21, rx: 10.5 }), svg("text", { y: 3 }, svgSymbol(symbol))));
    }

    /** @param {string} name @param {Unit[]} units @param {number} total @param {Layer | undefined} layer @param {number} y */
    const caption = (name, units, total, layer, y, right = false) =>
      svg("text", { x: right ? WIDTH : 0, y, class: right ? "caption right" : "caption" },
        units.length < total ? t.someOf(name, units[0].index, units[0].index + units.length - 1, total) : name,
        layer && " · ", layer && svgSymbol(SYMBOLS[layer]));

    const back = stage.lit === "back";
    const [lower, upper] = back ? [output, unit] : [unit, output];
    element.setAttribute("class", `explain-diagram ${stage.phase}`);
    element.setAttribute("aria-label", t.diagram(i, h, j));
    fill(element,
      svg("path", { class: "web", d: hidden.flatMap((a) => outputs.map((b) => `M${a.x} ${a.y}L${b.x} ${b.y}`)).join("") }),
      svg("path", { class: stage.lit === "v" ? "cone lit" : "cone", d: `M${left} ${PICTURE_Y}L${unit.x} ${unit.y}L${left + PICTURE} ${PICTURE_Y}Z` }),
      stage.lit === "w" && fan(hidden, output, changing ? step.delta_w : step.w, "h"),
      back && fan(outputs, unit, step.routes.map((route) => -route.share), "j"),
      picture(step.maps.v, 0, ["v_ih"], "delta_v"),
      picture(step.seen, left, ["x_i"]),
      changing
        ? picture(step.maps.delta_v, WIDTH - PICTURE, ["Δv_ih"], "delta_v")
        : picture(step.maps.terms, WIDTH - PICTURE, ["v_ih", "x_i"], "alpha"),
      layerOf(hidden, stage.hidden, "h"),
      layerOf(outputs, stage.output, "j"),
      outputs.flatMap(({ x, y, r, index }) => [
        step.y[index] === 1 && svg("rect", { x: x - 15, y: y - r - 35, width: 30, height: 16, rx: 8, class: "target" }),
        svg("text", { x, y: y - r - 23, class: step.y[index] ? "class wanted" : "class" }, step.classes[index].slice(0, 4)),
        stage.output && svg("text", { x, y: y - r - 7, class: "value" }, short(step[stage.output][index], scale(stage.output))),
      ]),
      edge(pixel, unit, `v_${i},${h}`, stage.lit === "v", "delta_v"),
      edge(lower, upper, `w_${h},${j}`, stage.lit === "w" || back, "delta_w"),
      caption(t.outputLayer, outputs, step.y.length, stage.output, 9),
      caption(t.hiddenLayer, hidden, step.b.length, stage.hidden, hidden[hidden.length - 1].y + 24, unit.x < WIDTH / 3),
      svg("text", { x: 0, y: PICTURE_Y - 8, class: "caption" }, t.incoming(h)));
  }

  return Object.assign(element, { show });
}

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

/** @param {number} value */
const signOf = (value) => (value < 0 ? "negative" : "positive");

/** Few enough characters to fit above an output. @param {number} value @param {number} scale */
function short(value, scale) {
  const size = Math.abs(value);
  if (size < 0.0005) return size < scale / 100 ? "≈0" : value.toExponential(0).replaceAll("-", "−");
  return (value < 0 ? "−" : "") + size.toFixed(size < 1 ? 3 : size < 100 ? 1 : 0).replace(/^0/, "");
}
