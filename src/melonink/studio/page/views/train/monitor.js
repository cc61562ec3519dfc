/** The run in progress, or the last one. It lives in the server, and each frame that arrives is all of it. */

import { download, get, listen, post } from "../../api.js";
import { div, fill, h } from "../../dom.js";
import { count, inOwnWords, percent } from "../../language.js";
import { t } from "../../strings/train.js";
import { button, note, notices } from "../../widgets/controls.js";
import { chooseModel } from "../../widgets/model-picker.js";
import { command } from "./command.js";
import { curveCharts } from "./curves.js";
import { learningPanel } from "./learning.js";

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
 * @typedef {Record<"step" | "steps" | "epoch" | "epochs" | "seconds", number> & {explainable: boolean}} Position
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
    const name = id.replace(/-\d+$/, "");
    await post("train/start", { data, recipe: { ...recipe, epochs: MORE_EPOCHS }, name, start: id });
  }

  const title = h("h2", { tabindex: -1 });
  const remark = note();
  const pause = button("", () => steer(frame?.state === "paused" ? "resume" : "pause"));
  const steering = div("row", pause, button(t.step, () => steer("step")), button(t.stop, () => steer("stop")));
  /** @param {string} key */
  const takeAlong = (key) => () => chooseModel(frame?.savedAs ?? "", key);
  const explain = h("a", { class: "button", href: "#explain", onclick: takeAlong("explained-model") }, t.explain);
  const tryIt = h("a", { class: "button primary", href: "#recognize", onclick: takeAlong("model") }, t.tryIt);
  const afterwards = div("row", explain, button(t.moreEpochs(MORE_EPOCHS), trainOn), tryIt);
  const rescue = button(t.rescue, () => download("train/model", {}, "unsaved.safetensors"));
  const bar = h("progress", { "aria-label": t.progress });
  const [figures, messages] = [h("dl", { class: "train-stats" }), div("stack tight")];
  const [charts, learning, repeat] = [curveCharts(signal), learningPanel(), h("div")];
  const element = h("section", { class: "card train-monitor" },
    div("row spread", h("div", { role: "status" }, title, remark), steering, afterwards, rescue),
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
      { curve: curves.training, name: t.training, mode: curves.training.epoch.length > 1 ? "lines" : "markers" },
      { curve: curves.validation, name: t.validation, mode: "lines+markers" },
    ] : [], progress?.epochs ?? 1);
  }

  /** @param {Frame} next */
  function showState({ state, savedAs, notes = [], error, progress, command: line }) {
    const active = state === "preparing" || state === "running" || state === "paused";
    const hadFocus = element.contains(document.activeElement);
    title.textContent = t.states[state];
    remark.textContent = savedAs ? t.savedAs(savedAs) : t.remarks[state];
    pause.textContent = state === "paused" ? t.resume : t.pause;
    steering.hidden = !active;
    afterwards.hidden = !savedAs;
    explain.hidden = !progress?.explainable;
    rescue.hidden = !(error && progress);
    if (hadFocus && !document.activeElement?.checkVisibility()) title.focus();
    fill(messages, error && h("p", { class: "notice bad", role: "alert" }, inOwnWords(error)), notices(notes, ""));
    fill(repeat, line && command(t.repeat, line));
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
