/** The thirteen stages of a step: what each shows in the diagram, and the rail that walks through them. */

import { div, h, onKey } from "../../dom.js";
import { t } from "../../strings/explain.js";
import { button } from "../../widgets/controls.js";
import { math } from "../../widgets/math.js";

/**
 * @typedef {{number: number, text: string, active: boolean}} Line
 * @typedef {{reference: string, equation: string, worked: string, update: string | null, source: Line[]}} Written
 * @typedef {{derivative: string, formula: string, value: number}} Factor
 * @typedef {{weight: string, factors: Factor[], product: number, measured: number, gap: number, nudge: number}} Chain
 * @typedef {"x" | "y" | "alpha" | "b" | "beta" | "y_hat" | "g" | "e" | "theta" | "gamma" | "w" | "delta_theta" |
 *   "delta_gamma" | "delta_w" | "b_after" | "y_hat_after"} Layer
 * @typedef {{i: number, h: number, j: number}} Path
 * @typedef {Record<Layer, number[]> & {
 *   classes: string[], label: string, path: Path, stages: Written[], seen: string, maps: Record<string, string>,
 *   chain_w: Chain, chain_v: Chain, routes: {w: number, share: number}[],
 *   other_losses: Record<"squared" | "cross_entropy", [string, string]>, net_input: Record<string, number>,
 *   losses: number[], loss_before: number, loss_after: number,
 * }} Step the answer of routes/explain.py
 *
 * @typedef {object} Stage
 * @property {keyof typeof t.stages} name
 * @property {"forward" | "backward" | "update"} phase
 * @property {"v" | "hidden" | "w" | "output" | "back" | "input"} lit the part of the network at work
 * @property {Layer} [hidden] what the hidden units show
 * @property {Layer} [output] what the outputs show
 */

/** @type {Stage[]} in the order of explain/stages.py */
export const STAGES = [
  { name: "x", phase: "forward", lit: "input" },
  { name: "alpha", phase: "forward", lit: "v", hidden: "alpha" },
  { name: "b", phase: "forward", lit: "hidden", hidden: "b" },
  { name: "beta", phase: "forward", lit: "w", hidden: "b", output: "beta" },
  { name: "y_hat", phase: "forward", lit: "output", hidden: "b", output: "y_hat" },
  { name: "E_k", phase: "forward", lit: "output", hidden: "b", output: "y_hat" },
  { name: "g", phase: "backward", lit: "output", hidden: "b", output: "g" },
  { name: "e", phase: "backward", lit: "back", hidden: "e", output: "g" },
  { name: "delta_theta", phase: "update", lit: "output", hidden: "b", output: "delta_theta" },
  { name: "delta_w", phase: "update", lit: "w", hidden: "b", output: "g" },
  { name: "delta_gamma", phase: "update", lit: "hidden", hidden: "delta_gamma", output: "g" },
  { name: "delta_v", phase: "update", lit: "v", hidden: "e", output: "g" },
  { name: "y_hat_after", phase: "update", lit: "output", hidden: "b_after", output: "y_hat_after" },
];

/** @type {Record<Stage["name"] | Layer, string>} */
export const SYMBOLS = {
  x: "x_i", alpha: "α_h", b: "b_h", beta: "β_j", y_hat: "ŷ_j", y: "y_j", E_k: "E_k", g: "g_j", e: "e_h",
  theta: "θ_j", gamma: "γ_h", w: "w_hj", b_after: "b′_h", y_hat_after: "ŷ′_j",
  delta_theta: "Δθ_j", delta_w: "Δw_hj", delta_gamma: "Δγ_h", delta_v: "Δv_ih",
};

/** @param {AbortSignal} signal @param {() => void} onChange */
export function rail(signal, onChange) {
  let index = Math.max(0, STAGES.findIndex(({ name }) => name === location.hash.split("/")[1]));

  /** @param {number} to */
  function go(to) {
    const focused = stops.includes(/** @type {HTMLButtonElement} */ (document.activeElement));
    index = Math.min(Math.max(to, 0), STAGES.length - 1);
    history.replaceState(null, "", `#explain/${STAGES[index].name}`);
    mark();
    if (focused) stops[index].focus();
    onChange();
  }

  function mark() {
    stops.forEach((stop, place) => {
      stop.ariaCurrent = place === index ? "step" : null;
      stop.tabIndex = place === index ? 0 : -1;
      stop.classList.toggle("passed", place < index);
    });
    // Not `disabled`, which would drop the keyboard's focus at either end.
    back.ariaDisabled = String(index === 0);
    next.ariaDisabled = String(index === STAGES.length - 1);
  }

  const stops = STAGES.map(({ name }, place) => {
    const title = t.stages[name].title;
    return button(h("span", {}, math(SYMBOLS[name].split("_")[0])), () => go(place), { "aria-label": title, title });
  });
  const back = button("←", () => go(index - 1), { "aria-label": t.back, title: t.back });
  const next = button(`${t.next} →`, () => go(index + 1), { class: "primary" });
  const phases = /** @type {const} */ (["forward", "backward", "update"]).map((phase) =>
    h("div", { class: `explain-phase ${phase}`, role: "group", "aria-label": t.phases[phase] },
      h("span", {}, t.phases[phase]),
      h("div", {}, stops.filter((_, place) => STAGES[place].phase === phase))));

  onKey((event) => {
    const turn = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!turn || event.altKey || event.metaKey || document.activeElement?.matches("input, .scroll")) return;
    event.preventDefault();
    go(index + turn);
  }, signal);
  mark();

  return Object.assign(div("explain-rail", phases, div("explain-turn", back, next)), {
    index: () => index,
    /** @param {Stage["name"]} name */
    open: (name) => go(STAGES.findIndex((stage) => stage.name === name)),
  });
}
