/** Applying the step to a copy of the weights, again and again, and the error as it falls. */

import { fill, h } from "../../dom.js";
import { chart } from "../../widgets/chart.js";
import { button } from "../../widgets/controls.js";
import { figure, math, prose } from "./math.js";
import { t } from "./strings.js";

/** @import { Step } from "./stages.js" */

/** @param {{steps: number, eta: number}} most @param {AbortSignal} signal @param {() => void} onChange */
export function learning(most, signal, onChange) {
  let eta = 0.1;
  /** @type {number[]} the learning rate of each step that the copy has taken */
  let applied = [];

  const rate = h("input", {
    type: "number", value: eta, min: 0.000001, max: most.eta, step: "any", required: true,
    oninput: () => {
      if (rate.validity.valid) eta = rate.valueAsNumber;
      onChange();
    },
    onchange: () => (rate.value = String(eta)),
  });
  /** @param {number} times */
  const apply = (times) => () => {
    applied = [...applied, ...Array(times).fill(eta)].slice(0, most.steps);
    onChange();
  };
  const once = button(t.apply, apply(1));
  const often = button("×10", apply(10), { "aria-label": t.applyTen });
  const undo = button(t.reset, () => {
    reset();
    onChange();
  }, { class: "quiet" });
  const status = h("p", { class: "small", role: "status" });
  const curve = chart(t.lossCurve, signal);
  curve.hidden = true;

  function reset() {
    applied = [];
  }

  /** @param {Step} step */
  function show({ losses, loss_after }) {
    const steps = losses.length - 1;
    const [first, now] = [figure(losses[0]), figure(losses[steps])];
    fill(status, prose(steps ? t.applied(steps, first, now) : t.notApplied(now, figure(loss_after))),
      steps >= most.steps && t.enough);
    curve.hidden = !steps;
    undo.ariaDisabled = String(!steps);
    once.ariaDisabled = often.ariaDisabled = String(steps >= most.steps);
    if (steps) {
      const xaxis = { title: { text: t.steps }, dtick: steps < 6 ? 1 : undefined };
      curve.show([{ y: losses, mode: steps < 30 ? "lines+markers" : "lines" }], { xaxis, yaxis: { rangemode: "tozero" } });
    }
  }

  const element = h("section", { class: "card explain-learning", "aria-label": t.learning },
    h("label", { class: "field inline" }, h("span", {}, t.eta, " ", math("η")), rate),
    h("div", { class: "row" }, once, often, undo),
    status, curve);
  return Object.assign(element, { show, reset, question: () => ({ eta, applied }) });
}
