/** Inside the model: the pixels that decide, what each stage puts out, and the first layer's weights. */

import { get, latest, post } from "../../api.js";
import { div, fill, h } from "../../dom.js";
import { t } from "../../strings/recognize.js";
import { note } from "../../widgets/controls.js";
import { maps } from "../../widgets/maps.js";
import { picture } from "../../widgets/picture.js";
import { empty, loading } from "../../widgets/states.js";

/** @import { Child } from "../../dom.js" */
/** @import { Strip } from "../../widgets/maps.js" */
/** @typedef {Strip & {name: string, shape: number[]}} Stage */
/** @typedef {{label: string, pro: string, contra: string}} Evidence */

/** Between two looks the processor is left to the pen and its answer. */
const REST_MS = 300;

/** @param {AbortSignal} signal */
export function insidePanel(signal) {
  const body = div("stack");
  const element = h("section", { class: "card recognize-inside" }, h("h2", {}, t.inside), body);
  /** @type {{model: string, picture: string | null}} */
  let question = { model: "", picture: null };
  /** @type {Awaited<ReturnType<typeof build>> | undefined} */
  let built;
  let inSight = false;

  const look = latest(async () => {
    const asked = question;
    if (!asked.picture) return fill(body, empty(t.insideEmpty));
    if (!inSight) return;
    if (built?.model !== asked.model) fill(body, loading(t.insideLoading));
    const found = await post("recognize/inside", asked);
    if (built?.model !== asked.model) built = await build(asked.model, found.stages, signal);
    await built.show(asked.picture, found);
    if (!built.parts[0].isConnected) fill(body, built.parts);
    await new Promise((resolve) => setTimeout(resolve, REST_MS));
  });

  const sight = new IntersectionObserver((entries) => {
    inSight = entries[entries.length - 1].isIntersecting;
    look();
  });
  sight.observe(element);
  signal.addEventListener("abort", () => sight.disconnect());

  /** @param {typeof question} asked */
  function show(asked) {
    question = asked;
    look();
  }
  return Object.assign(element, { show });
}

/**
 * The parts for one model. They are kept between strokes, so that nothing flickers.
 * @param {string} model @param {Stage[]} stages @param {AbortSignal} signal
 */
async function build(model, stages, signal) {
  const evidence = [t.theAnswer, t.theRunnerUp].map(evidencePair);
  const outputs = stages.map(({ name, shape }) => maps(name, signal, shape.length > 1 ? 2.3 : 0.8));
  const weights = maps(t.filters, signal, 2.3);
  /** @type {Strip} */
  const filters = await get("recognize/filters", { model });
  await weights.show(filters);

  const parts = [
    h("h3", {}, t.evidence),
    div("recognize-evidence", evidence),
    h("h3", {}, t.activations),
    ...stages.map((stage, index) => captioned(
      [h("code", {}, stage.name), index === stages.length - 1 && ` · ${t.scores}`],
      stage.shape.length > 1 ? t.featureMaps(stage.total, stage.shape.slice(1).join("×")) : t.units(stage.total),
      stage,
      outputs[index])),
    h("h3", {}, t.filters),
    captioned(t.filtersNote, "", filters, weights),
  ];

  /** @param {string} seen @param {{evidence: Evidence[], stages: Stage[]}} found */
  async function show(seen, found) {
    evidence.forEach((pair, index) => pair.show(seen, found.evidence[index]));
    await Promise.all(outputs.map((output, index) => output.show(found.stages[index])));
  }
  return { model, parts, show };
}

/** @param {Child} title @param {string} size @param {Strip} strip @param {HTMLElement} canvas */
const captioned = (title, size, { count, total }, canvas) =>
  h("figure", { class: "stack tight" },
    h("figcaption", { class: "row spread muted small" },
      h("span", {}, title),
      h("span", {}, size, count < total && t.firstOf(count))),
    canvas);

/** The ink that speaks for a class and against it, apart, so that it does not take colour to tell them.
 * @param {string} role */
function evidencePair(role) {
  const sides = [0, 1].map(() => ({ ink: picture(null), map: picture(null, "", "signed"), text: h("figcaption") }));
  const element = div("stack tight",
    note(role),
    div("recognize-pair", sides.map(({ ink, map, text }) => h("figure", {}, h("div", {}, ink, map), text))));

  /** @param {string} seen @param {Evidence} evidence */
  function show(seen, { label, pro, contra }) {
    sides.forEach(({ ink, map, text }, against) => {
      ink.show(seen);
      map.show(against ? contra : pro);
      text.textContent = against ? t.contra(label) : t.pro(label);
    });
  }
  return Object.assign(element, { show });
}
