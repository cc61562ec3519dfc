/** The runs that were kept. Those chosen are drawn over each other, beside the settings in which they differ. */

import { get, latest, watch } from "../../api.js";
import { div, fill, h, remembered } from "../../dom.js";
import { percent } from "../../language.js";
import { t } from "../../strings/train.js";
import { button, card, checkbox, note, notices } from "../../widgets/controls.js";
import { scrolling, table } from "../../widgets/table.js";
import { command } from "./command.js";
import { curveCharts } from "./curves.js";

/**
 * @import { Curves } from "./curves.js"
 * @import { Recipe } from "./form.js"
 * @typedef {{id: string, data: string[], epochs: number, loss?: number, accuracy: number | null, stopped: boolean,
 *   seconds: number}} Listed
 * @typedef {{id: string, data: string[], recipe: Recipe, start: string | null, command: string, curves: Curves}} Run
 */

/** As many as the chart has colors and dashes. */
const MOST_COMPARED = 6;

/** @param {AbortSignal} signal @param {(data: string[], recipe: Recipe) => void} onAdopt */
export function keptRuns(signal, onAdopt) {
  const state = remembered("train-compared", { ids: /** @type {string[]} */ ([]) });
  /** @type {Map<string, ReturnType<typeof checkbox>>} */
  const boxes = new Map();
  const [list, details, charts] = [div("stack tight train-runs"), div("stack"), curveCharts(signal)];
  const comparison = h("div", { class: "stack", hidden: true }, charts, note(t.overlayNote), details);

  const refresh = watch(() => get("runs"), show, signal);

  /** @param {{runs: Listed[], damaged: string[]}} found */
  function show({ runs, damaged }) {
    boxes.clear();
    const titles = [t.run, t.data, t.settings.epochs, t.loss, t.validation, t.time];
    fill(list,
      notices(damaged),
      note(runs.length ? t.chooseRuns : t.noRuns),
      runs.length > 0 && scrolling(t.runs, table(titles, runs.map(row))));
    return choose(state.ids.filter((id) => boxes.has(id)));
  }

  /** @param {Listed} run */
  function row({ id, loss, accuracy, epochs, data, stopped, seconds }) {
    const box = checkbox(id, false, (on) => choose(on ? [...state.ids, id] : state.ids.filter((each) => each !== id)));
    boxes.set(id, box);
    const name = [box, " ", stopped && h("span", { class: "tag" }, t.states.stopped)];
    const scores = [loss?.toPrecision(3) ?? "–", accuracy === null ? "–" : percent(accuracy)];
    return [name, dataName(data), epochs, ...scores, t.duration(seconds)];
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
      const adopt = button(t.adopt, () => onAdopt(run.data, run.recipe), { class: "quiet small" });
      return command(t.repeatRun(run.id), run.command, adopt);
    }));
    await charts.show(runs.flatMap(({ id, curves }, series) => [
      { curve: curves.training, name: id, series },
      { curve: curves.validation, name: id, series, mode: "markers", marker: { symbol: series, size: 8 },
        showlegend: false },
    ]));
  });

  return Object.assign(card(t.runs, list, comparison), { refresh });
}

/** @param {string[]} data */
const dataName = (data) =>
  data.map((source) => t.sources[source] ?? source.split(/[\\/]/).findLast(Boolean)).join(" + ");

/** @param {Run[]} runs */
function differences(runs) {
  /** @type {Recipe[]} */
  const settings = runs.map(({ data, start, recipe }) =>
    ({ data: data.map((source) => t.sources[source] ?? source), start, ...recipe }));
  const written = (/** @type {any} */ value) => t.values[value] ?? ([value].flat().join(", ") || "–");
  const rows = Object.keys(settings[0])
    .filter((name) => new Set(settings.map((each) => String(each[name]))).size > 1)
    .map((name) => [t.settings[name] ?? name, ...settings.map((each) => written(each[name]))]);
  if (!rows.length) return h("p", { class: "notice" }, t.sameSettings);
  return scrolling(t.differences, table([t.differences, ...runs.map(({ id }) => id)], rows));
}
