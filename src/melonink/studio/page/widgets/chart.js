/** A plotly chart in the studio's colors. Plotly is large, so it is fetched when the first chart is drawn. */

import { latest } from "../api.js";
import { h, include, keepDrawn } from "../dom.js";
import { color } from "../theme.js";

const COLORS = ["melon", "rind", "blue", "amber", "violet", "muted"];
const DASHES = ["solid", "dash", "dot", "dashdot", "longdash", "longdashdot"];

/** @type {Promise<any> | undefined} */
let loaded;
const plotly = () => (loaded ??= include("script", { src: "plotly/plotly.min.js" }).then(
  () => /** @type {any} */ (window).Plotly,
  () => (loaded = undefined), // the server is away, and the next drawing tries again
));

/** Plotly reads some HTML in names and titles; this keeps a user's text as text. @param {string} text */
const plain = (text) => h("span", {}, text).innerHTML;

/**
 * Traces are plotly's, drawn as lines unless they say otherwise. Each has its own color and dash, so that
 * color is never the only signal; `series` picks them by number, and `line` overrides them.
 * @param {string} description @param {AbortSignal} signal
 */
export function chart(description, signal) {
  const element = h("div", { class: "chart", role: "img", "aria-label": description });
  /** @type {{traces: Record<string, any>[], layout: Record<string, any>} | undefined} */
  let figure;

  const draw = latest(async () => {
    if (!figure) return;
    const Plotly = await plotly();
    if (!Plotly || signal.aborted || !element.clientWidth) return;
    const size = { width: element.clientWidth, height: element.clientHeight };
    const layout = { template: { layout: template() }, ...size, ...structuredClone(figure.layout) };
    await Plotly.react(element, figure.traces.map(styled), layout, { displayModeBar: false });
  });

  keepDrawn(element, draw, signal);
  signal.addEventListener("abort", () => loaded?.then((Plotly) => Plotly?.purge(element)));

  /** @param {Record<string, any>[]} traces @param {Record<string, any>} [layout] */
  function show(traces, layout = {}) {
    figure = { traces, layout };
    return draw();
  }
  return Object.assign(element, { show });
}

/** @param {Record<string, any>} trace @param {number} index */
function styled({ series, name = "", line, ...trace }, index) {
  const turn = (series ?? index) % COLORS.length;
  const own = { color: color(COLORS[turn]), dash: DASHES[turn], width: 2 };
  return { mode: "lines", name: plain(name), line: { ...own, ...line }, ...trace };
}

function template() {
  const { fontFamily, fontSize } = getComputedStyle(document.body);
  const size = 0.78 * parseFloat(fontSize);
  const axis = {
    gridcolor: color("line"), zeroline: false, automargin: true, fixedrange: true, ticklabelstandoff: 5,
    title: { standoff: 8, font: { size } },
  };
  return {
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: fontFamily, size, color: color("muted") },
    margin: { l: 8, r: 12, t: 8, b: 8 },
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", itemclick: false, itemdoubleclick: false },
    hoverlabel: { bgcolor: color("card"), bordercolor: color("line-strong"), font: { color: color("ink") } },
    xaxis: { ...axis, showgrid: false, showline: true, linecolor: color("line-strong") },
    yaxis: axis,
  };
}
