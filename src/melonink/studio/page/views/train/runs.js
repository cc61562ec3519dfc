/** The runs that were kept. Those chosen are drawn over each other, beside the settings in which they differ. */

import { get, latest } from "../../api.js";
import { fill, h, remembered } from "../../dom.js";
import { percent } from "../../language.js";
import { command } from "../../widgets/command.js";
import { button, card, checkbox, notices, scrolling } from "../../widgets/controls.js";
import { curveCharts } from "./curves.js";
import { t } from "./strings.js";

/** @import { Recipe } from "./form.js" */
/** @typedef {{id: string, accuracy: number | null, epochs: number, data: string[], stopped: boolean, seconds: number}} Listed */
/** @typedef {{id: string, data: string[], recipe: Recipe, start: string | null, command: string, curves: import("./curves.js").Curves}} Run */

/** As many as the chart has colours and dashes. */
const MOST_COMPARED = 6;

/** @param {AbortSignal} signal @param {(data: string[], recipe: Recipe) => void} onAdopt */
export function keptRuns(signal, onAdopt) {
  const state = remembered("train-compared", { ids: /** @type {string[]} */ ([]) });
  /** @type {Map<string, ReturnType<typeof checkbox>>} */
  const boxes = new Map();
  let shown = "";
  const [list, details, charts] = [h("div", { class: "stack tight train-runs" }), h("div", { class: "stack" }), curveCharts(signal)];
  const comparison = h("div", { class: "stack", hidden: true }, charts, h("p", { class: "muted small" }, t.overlayNote), details);

  const refresh = latest(async () => {
    /** @type {{runs: Listed[], damaged: string[]}} */
    const found = await get("runs");
    if (shown === (shown = JSON.stringify(found))) return;
    boxes.clear();
    const titles = [t.run, t.data, t.settings.epochs, t.validation, t.time];
    fill(list,
      notices(found.damaged),
      h("p", { class: "muted small" }, found.runs.length ? t.chooseRuns : t.noRuns),
      found.runs.length > 0 && scrolling(t.runs, h("table", {},
        h("thead", {}, h("tr", {}, titles.map((title, index) => h("th", { class: index > 1 && "number" }, title)))),
        h("tbody", {}, found.runs.map(row)))));
    await choose(state.ids.filter((id) => boxes.has(id)));
  });

  /** @param {Listed} run */
  function row({ id, accuracy, epochs, data, stopped, seconds }) {
    const box = checkbox(id, false, (on) => choose(on ? [...state.ids, id] : state.ids.filter((other) => other !== id)));
    boxes.set(id, box);
    return h("tr", {},
      h("td", {}, box, " ", stopped && h("span", { class: "tag" }, t.states.stopped)),
      h("td", {}, dataName(data)),
      [epochs, accuracy === null ? "–" : percent(accuracy), t.duration(seconds)].map((figure) => h("td", { class: "number" }, figure)));
  }

  /** @param {string[]} ids */
  function choose(ids) {
    state.ids = ids.slice(-MOST_COMPARED);
    boxes.forEach((box, id) => box.set(state.ids.includes(id)));
    return compare();
  }

  const compare = latest(async () => {
    /** @type {Run[]} */
    const runs = await Promise.all(state.ids.map((id) => get("runs/one", { id })));
    comparison.hidden = !runs.length;
    fill(details, runs.length > 1 && differences(runs), runs.map((run) => {
      const repeat = command(t.repeatRun(run.id), button(t.adopt, () => onAdopt(run.data, run.recipe), { class: "quiet small" }));
      repeat.show(run.command);
      return repeat;
    }));
    await charts.show(runs.flatMap(({ id, curves }, series) => [
      { curve: curves.training, name: id, series },
      { curve: curves.validation, name: id, series, mode: "markers", marker: { symbol: series, size: 8 }, showlegend: false },
    ]));
  });

  for (const type of ["workspacechange", "reconnect"]) addEventListener(type, refresh, { signal });
  return Object.assign(card(t.runs, list, comparison), { refresh });
}

/** @param {string[]} data */
const dataName = (data) => data.map((source) => t.sources[source] ?? source.split(/[\\/]/).findLast(Boolean)).join(" + ");

/** @param {Run[]} runs */
function differences(runs) {
  /** @type {Recipe[]} */
  const settings = runs.map(({ data, start, recipe }) => ({ data, start, ...recipe }));
  const names = Object.keys(settings[0]).filter((name) => new Set(settings.map((each) => String(each[name]))).size > 1);
  if (!names.length) return h("p", { class: "notice" }, t.sameSettings);
  /** @param {string} name @param {any} value */
  const written = (name, value) => (name === "data" ? dataName(value) : (t.values[value] ?? ([value].flat().join(", ") || "–")));
  return scrolling(t.differences, h("table", {},
    h("thead", {}, h("tr", {}, [t.differences, ...runs.map(({ id }) => id)].map((title) => h("th", {}, title)))),
    h("tbody", {}, names.map((name) => h("tr", {},
      h("th", { scope: "row" }, t.settings[name] ?? name),
      settings.map((each) => h("td", {}, written(name, each[name]))))))));
}
