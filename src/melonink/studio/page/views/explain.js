/** Explain: one step of backpropagation, stage by stage. Every number comes from the server. */

import { ApiError, OfflineError, get, latest, post } from "../api.js";
import { div, fill, h, showValue } from "../dom.js";
import { t } from "../strings/explain.js";
import { heading } from "../widgets/controls.js";
import { math } from "../widgets/math.js";
import { failed, loading } from "../widgets/states.js";
import { detail, ledger, source } from "./explain/detail.js";
import { diagram } from "./explain/diagram.js";
import { learning } from "./explain/learning.js";
import { STAGES, rail } from "./explain/stages.js";
import { subject } from "./explain/subject.js";

/** @import { Path, Stage, Step } from "./explain/stages.js" */

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function mount(root, signal) {
  /** @type {Step | undefined} */
  let step;
  /** @type {Partial<Path>} what is left open, the server sets to where the step changes the most */
  let path = {};

  const ask = latest(async () => {
    try {
      step = await post("explain", { ...chosen.question(), ...copy.question(), ...path });
      fill(trouble);
      show();
    } catch (error) {
      if (!(error instanceof ApiError) || (error instanceof OfflineError && step)) throw error;
      fill(trouble, failed(error.message, ask));
      bench.hidden = true;
    }
  });

  function show() {
    if (!step) return;
    const index = stages.index();
    bench.hidden = false;
    bench.className = `stack ${STAGES[index].phase}`;
    fill(network, diagram(step, STAGES[index], choose));
    chosen.show(step);
    copy.show(step);
    follow.show(step);
    fill(words, detail(step, index, sigmoid));
    fill(code, source(step.stages[index].source));
    fill(tables, everything.open && ledger(step));
  }

  /** @param {Partial<Path>} part @param {Stage["name"]} [stage] */
  function choose(part, stage) {
    path = { ...step?.path, ...path, ...part };
    if (stage) stages.open(stage);
    ask();
  }

  function startAnew() {
    [step, path] = [undefined, {}];
    copy.reset();
    ask();
  }

  fill(root, loading());
  const { digits, sigmoid, most } = await get("explain");
  const chosen = await subject(digits, signal, startAnew);
  const copy = learning(most, signal, () => choose({}));
  const stages = rail(signal, show);
  const network = h("div");
  const follow = pathFields(choose);
  const words = h("div", { class: "explain-detail stack", "aria-live": "polite" });
  const code = div("stack tight");
  const tables = div("stack explain-ledger");
  const everything = h("details", { ontoggle: show }, h("summary", {}, t.everyNumber), tables);
  const trouble = div("stack", loading());
  const bench = h("div", { hidden: true },
    stages,
    div("explain-bench",
      div("stack tight", network, legend(), follow),
      div("stack", chosen.sure, words)),
    code,
    everything);

  fill(root,
    heading(t.title, t.lead, chosen.weights),
    chosen.note,
    div("explain-layout",
      chosen.example,
      h("section", { class: "card explain-step", "aria-label": t.theStep }, trouble, bench),
      copy));
  addEventListener("reconnect", ask, { signal });
  await ask();
}

const legend = () =>
  h("p", { class: "explain-legend" },
    ["positive", "negative", "wanted"].map((kind, place) => h("span", { class: kind }, t.legend[place])));

/** The keyboard's way of choosing a path. @param {(part: Partial<Path>) => void} choose */
function pathFields(choose) {
  const fields = /** @type {const} */ ([["i", "x"], ["h", "b"], ["j", "y"]]).map(([key, layer]) => {
    const input = h("input", {
      type: "number", min: 0, required: true, "aria-label": t.indices[key],
      oninput: () => input.validity.valid && choose({ [key]: input.valueAsNumber }),
      onblur: () => (input.value = input.defaultValue),
    });
    return { key, layer, input };
  });

  /** @param {Step} step */
  function show(step) {
    for (const { key, layer, input } of fields) {
      input.max = String(step[layer].length - 1);
      input.defaultValue = String(step.path[key]);
      showValue(input, step.path[key]);
    }
  }

  const labels = fields.map(({ key, input }) => h("label", {}, h("span", {}, math(`${key} = `)), input));
  return Object.assign(div("explain-path", h("span", { class: "muted" }, t.following), labels), { show });
}
