/** The run in progress, or the last one. It lives in the server, and each frame that arrives is all of it. */

import { download, get, listen, post } from "../../api.js";
import { fill, h } from "../../dom.js";
import { count, inOwnWords, percent } from "../../language.js";
import { command } from "../../widgets/command.js";
import { button } from "../../widgets/controls.js";
import { chooseModel, isBookNetwork } from "../../widgets/model-picker.js";
import { curveCharts } from "./curves.js";
import { learningPanel } from "./learning.js";
import { t } from "./strings.js";

/**
 * @typedef {object} Frame
 * @property {keyof typeof t.states} state
 * @property {string[]} [notes]
 * @property {string | null} [error]
 * @property {string | null} [savedAs]
 * @property {string} [command]
 * @property {import("./curves.js").Curves} [curves]
 * @property {Progress} [progress]
 *
 * @typedef {Record<"step" | "steps" | "epoch" | "epochs" | "seconds", number> & {layers: string}} Position
 * @typedef {Position & import("./learning.js").Learning} Progress
 */

const MORE_EPOCHS = 10;

/** @param {AbortSignal} signal @param {(active: boolean) => void} onState */
export function monitor(signal, onState) {
  /** @type {Frame | undefined} */
  let frame;
  /** @param {"pause" | "resume" | "step" | "stop"} order */
  const steer = (order) => post("train/steer", { command: order });

  async function trainOn() {
    const { id, data, recipe } = await get("runs/one", { id: frame?.savedAs });
    await post("train/start", { data, recipe: { ...recipe, epochs: MORE_EPOCHS }, name: id.replace(/-\d+$/, ""), start: id });
  }

  const title = h("h2", { tabindex: -1 });
  const remark = h("p", { class: "muted small" });
  const pause = button("", () => steer(frame?.state === "paused" ? "resume" : "pause"));
  const steering = h("div", { class: "row" }, pause, button(t.step, () => steer("step")), button(t.stop, () => steer("stop")));
  const explain = h("a", { class: "button", href: "#explain", onclick: () => chooseModel(frame?.savedAs ?? "", "explained-model") }, t.explain);
  const afterwards = h("div", { class: "row" },
    explain,
    button(t.moreEpochs(MORE_EPOCHS), trainOn),
    h("a", { class: "button primary", href: "#recognize", onclick: () => chooseModel(frame?.savedAs ?? "") }, t.tryIt));
  const rescue = button(t.rescue, () => download("train/model", {}, "unsaved.safetensors"));
  const bar = h("progress", { "aria-label": t.progress });
  const [figures, messages] = [h("dl", { class: "train-stats" }), h("div", { class: "stack tight" })];
  const [charts, learning, repeat] = [curveCharts(signal), learningPanel(signal), command(t.repeat)];
  const element = h("section", { class: "card train-monitor" },
    h("div", { class: "row spread" }, h("div", { role: "status" }, title, remark), steering, afterwards, rescue),
    bar, messages, figures, charts, learning, repeat);

  /** @param {Frame} next */
  function show(next) {
    const before = frame;
    const { state, progress, curves } = (frame = next);
    if (state !== before?.state || next.savedAs !== before.savedAs || next.command !== before.command) showState(next);
    if (state === "preparing") bar.removeAttribute("value");
    else bar.value = progress ? progress.step / progress.steps : 0;
    fill(figures, stats(next).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value || "–"))));
    learning.show(progress);
    charts.show(curves ? [
      { curve: curves.training, name: t.training, series: 0, mode: curves.training.epoch.length > 1 ? "lines" : "markers" },
      { curve: curves.validation, name: t.validation, series: 1, mode: "lines+markers" },
    ] : [], progress?.epochs ?? 1);
  }

  /** @param {Frame} next */
  function showState({ state, savedAs, notes = [], error, progress, command }) {
    const active = state === "preparing" || state === "running" || state === "paused";
    const hadFocus = element.contains(document.activeElement);
    title.textContent = t.states[state];
    remark.textContent = savedAs ? t.savedAs(savedAs) : t.remarks[state];
    pause.textContent = state === "paused" ? t.resume : t.pause;
    steering.hidden = !active;
    afterwards.hidden = !savedAs;
    explain.hidden = !isBookNetwork(progress?.layers ?? "");
    rescue.hidden = !(error && progress);
    if (hadFocus && !document.activeElement?.checkVisibility()) title.focus();
    fill(messages,
      error && h("p", { class: "notice bad", role: "alert" }, inOwnWords(error)),
      notes.map((note) => h("p", { class: "notice" }, inOwnWords(note))));
    repeat.show(command);
    onState(active);
  }

  // A browser has only six connections to one server, so a tab that nobody sees lets go of its own.
  /** @type {EventSource | undefined} */
  let events;
  function follow() {
    events?.close();
    if (!document.hidden) events = listen("train/events", {}, show, signal);
  }
  document.addEventListener("visibilitychange", follow, { signal });
  addEventListener("reconnect", follow, { signal });
  show({ state: "idle" });
  follow();

  function reveal() {
    title.focus({ preventScroll: true });
    const { top } = element.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) element.scrollIntoView();
  }
  return Object.assign(element, { reveal });
}

/** @param {Frame} frame @returns {[name: string, value: string | false | undefined][]} */
function stats({ state, progress, curves }) {
  const [loss, accuracy] = [curves?.training.loss.at(-1), curves?.training.accuracy.at(-1)];
  const heldOut = curves?.validation.accuracy.at(-1);
  const left = state === "running" && progress && progress.seconds * (progress.steps / progress.step - 1);
  return [
    [t.epoch, progress && `${progress.epoch} / ${progress.epochs}`],
    [t.steps, progress && count(progress.step)],
    [t.loss, loss?.toPrecision(3)],
    [t.training, accuracy !== undefined && percent(accuracy)],
    [t.validation, heldOut !== undefined && percent(heldOut)],
    left ? [t.timeLeft, t.duration(left)] : [t.time, progress && t.duration(progress.seconds)],
  ];
}
