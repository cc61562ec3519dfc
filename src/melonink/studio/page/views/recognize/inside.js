/** Inside the model: the pixels that decide, what each stage puts out, and the first layer's weights. */

import { latest, post } from "../../api.js";
import { div, h, swap } from "../../dom.js";
import { t } from "../../strings/recognize.js";
import { card, note } from "../../widgets/controls.js";
import { maps } from "../../widgets/maps.js";
import { picture } from "../../widgets/picture.js";
import { empty } from "../../widgets/states.js";

/**
 * @import { Child } from "../../dom.js"
 * @import { Sheet } from "../../widgets/maps.js"
 * @typedef {Sheet & {name: string, shape: number[]}} Stage
 * @typedef {{label: string, pro: string, contra: string}} Evidence
 */

/** Between two looks the processor is left to the pen and its answer. */
const REST_MS = 300;
const narrow = matchMedia("(max-width: 36rem)");

/** @param {AbortSignal} signal */
export function insidePanel(signal) {
  const evidence = part("evidence", t.evidence, signal, ([first, second], { picture: seen }) =>
    div("recognize-evidence", pair(t.theAnswer, seen, first), pair(t.theRunnerUp, seen, second)));
  const stages = part("stages", t.activations, signal, (/** @type {Stage[]} */ found) =>
    found.map((stage) => output(stage, stage === found.at(-1))));
  const filters = part("filters", t.filters, signal, (sheet) => captioned(t.filtersNote, "", sheet, t.filters));
  const [nothing, body] = [empty(t.insideEmpty), div("stack recognize-inside", evidence, stages, filters)];

  /** @param {string} model @param {string} [seen] the picture that the network saw */
  function show(model, seen) {
    const columns = narrow.matches ? 8 : 16;
    nothing.hidden = Boolean(seen);
    body.hidden = !seen;
    if (!seen) return;
    evidence.ask({ model, picture: seen });
    stages.ask({ model, picture: seen, columns });
    filters.ask({ model, columns });
  }
  return Object.assign(card(t.inside, nothing, body), { show });
}

/**
 * A part of the panel. It follows the latest question, but only while it is in sight.
 * @param {string} route @param {string} title @param {AbortSignal} signal
 * @param {(answer: any, question: any) => Child} build
 */
function part(route, title, signal, build) {
  const body = div("stack");
  const element = div("stack", h("h3", {}, title), body);
  /** @type {object | undefined} */
  let question;
  let shown = "";
  let inSight = false;

  const look = latest(async () => {
    const asked = question;
    if (!asked || !inSight || JSON.stringify(asked) === shown) return;
    await swap(body, build(await post(`inside/${route}`, asked), asked));
    shown = JSON.stringify(asked);
    await new Promise((resolve) => setTimeout(resolve, REST_MS));
  });

  const sight = new IntersectionObserver((entries) => {
    inSight = entries[entries.length - 1].isIntersecting;
    look();
  });
  sight.observe(element);
  signal.addEventListener("abort", () => sight.disconnect());

  /** @param {object} next */
  function ask(next) {
    question = next;
    look();
  }
  return Object.assign(element, { ask });
}

/** The ink that speaks for a class and against it, apart, so that it does not take color to tell them.
 * @param {string} role @param {string} seen @param {Evidence} evidence */
function pair(role, seen, { label, pro, contra }) {
  /** @param {string} map @param {string} caption */
  const side = (map, caption) =>
    h("figure", {}, h("div", {}, picture(seen), picture(map, "", "signed")), h("figcaption", {}, caption));
  return div("stack tight", note(role), div("recognize-pair", side(pro, t.pro(label)), side(contra, t.contra(label))));
}

/** @param {Stage} stage @param {boolean} last */
function output(stage, last) {
  const { name, shape, total } = stage;
  const size = shape.length > 1 ? t.featureMaps(total, shape.slice(1).join("×")) : t.units(total);
  return captioned([h("code", {}, name), last && ` · ${t.scores}`], size, stage, name);
}

/** @param {Child} title @param {string} size @param {Sheet} sheet @param {string} description */
const captioned = (title, size, sheet, description) =>
  h("figure", { class: "stack tight" },
    h("figcaption", { class: "row spread muted small" },
      h("span", {}, title),
      h("span", {}, size, sheet.count < sheet.total && t.firstOf(sheet.count))),
    maps(sheet, description));
