/** One lesson: its runs as they happen, a slider to go back through them, and why their curves part. */

import { listen } from "../../api.js";
import { div, fill, h } from "../../dom.js";
import { count, language, percent } from "../../language.js";
import { t } from "../../strings/lessons.js";
import { chart } from "../../widgets/chart.js";
import { button, note } from "../../widgets/controls.js";
import { figure } from "../../widgets/math.js";
import { failed } from "../../widgets/states.js";
import { scrolling, table } from "../../widgets/table.js";
import { planes } from "./planes.js";

/**
 * @import { Plane, Tiny } from "./planes.js"
 * @typedef {Record<"en" | "zh", string>} Text
 * @typedef {{name: string, topic: keyof typeof t.topics, title: Text, setup: Text, why: Text, plane: Plane | null,
 *   epochs: number, measures: (keyof typeof t.measures)[], runs: {key: string, name: Text, settings: string}[]}} Lesson
 * @typedef {{passes: number, figures: Record<string, number>} & Tiny} Standing
 * @typedef {Record<string, Standing>} Frame the runs that were still going after one epoch
 */

/** Most runs are over in an instant, so their frames are shown at a pace that the eye can follow. */
const SHOWING_MS = 3000;

/** @param {Lesson} lesson @param {AbortSignal} signal */
export function experiment(lesson, signal) {
  /** @type {Frame[]} */
  let frames = [];
  let seed = 0;
  let playing = new AbortController();

  const charts = lesson.measures.map((measure) => chart(t.measures[measure], signal));
  const small = lesson.plane && planes(lesson, lesson.plane);
  const results = scrolling(t.results);
  const trouble = h("div", { hidden: true });
  const slider = h("input", { type: "range", max: lesson.epochs, value: 0, oninput: () => show(slider.valueAsNumber) });
  const passes = note();
  const status = h("span", { class: "tag", role: "status" });

  function run() {
    playing.abort();
    playing = new AbortController();
    const until = AbortSignal.any([signal, playing.signal]);
    [frames, slider.disabled, trouble.hidden, status.textContent] = [[], true, true, t.running];
    let [complete, shown, began] = [false, -1, 0];

    const source = listen("lessons/run", { name: lesson.name, seed }, (frame) => {
      began ||= performance.now();
      complete = Object.keys(frame).length === 0;
      if (complete) source.close();
      else frames.push(frame);
    }, until);
    source.onerror = () => {
      playing.abort();
      fill(trouble, failed(t.brokeOff, run)).hidden = false;
      status.textContent = t.stopped;
    };

    const pace = matchMedia("(prefers-reduced-motion: reduce)").matches ? Infinity : lesson.epochs / SHOWING_MS;
    const timer = setInterval(() => {
      const due = Math.min(frames.length - 1, Math.floor((performance.now() - began + 1) * pace));
      if (due > shown) show((shown = due));
      if (!complete || shown < frames.length - 1) return;
      playing.abort();
      [slider.disabled, status.textContent] = [false, t.finished];
    }, 60);
    until.addEventListener("abort", () => clearInterval(timer));
  }

  /** @param {number} epoch */
  function show(epoch) {
    const sofar = lesson.runs.map(({ key }) => frames.slice(0, epoch + 1).flatMap((frame) => frame[key] ?? []));
    const now = sofar.map((standings) => standings[standings.length - 1]);
    const reached = Math.max(...now.map((standing) => standing.passes));
    slider.valueAsNumber = epoch;
    slider.ariaValueText = passes.textContent = t.after(count(reached));
    small?.show(now);

    const range = [0, 1.02 * (epoch ? (reached * lesson.epochs) / epoch : lesson.epochs)];
    lesson.measures.forEach((measure, place) => {
      const traces = sofar.map((standings, turn) => ({
        name: lesson.runs[turn].name[language],
        x: standings.map((standing) => standing.passes),
        y: standings.map((standing) => standing.figures[measure]),
      }));
      const yaxis = isShare(measure) ? { range: [0, 1.03], tickformat: ".0%" } : { rangemode: "tozero" };
      charts[place].show(traces, { xaxis: { range, title: { text: t.passes } }, yaxis });
    });

    const rows = lesson.runs.map(({ name, settings }, turn) => [
      [name[language], now[turn].passes < reached && t.stoppedAt(now[turn].passes), h("code", {}, settings)],
      ...lesson.measures.map((measure) => (isShare(measure) ? percent : figure)(now[turn].figures[measure])),
    ]);
    fill(results, table([t.run, ...lesson.measures.map((measure) => t.measures[measure])], rows));
  }

  run();
  return [
    div("stack tight", h("h2", {}, lesson.title[language]), h("p", { class: "muted" }, lesson.setup[language])),
    div("row lessons-controls",
      status,
      h("label", {}, h("span", { class: "unseen" }, t.replay), slider),
      passes,
      button(t.again, () => {
        seed += 1;
        run();
      }, { class: "small" })),
    trouble,
    small?.pictures,
    div("columns", lesson.measures.map((name, place) => h("div", {}, h("h3", {}, t.measures[name]), charts[place]))),
    results,
    div("lessons-why", h("h3", {}, t.why), h("p", {}, lesson.why[language])),
    small?.numbers,
  ];
}

/** @param {string} measure */
const isShare = (measure) => measure.endsWith("accuracy");
