/** Applying the step to a copy of the weights, again and again, and the error as it falls. */

import { div, fill, h } from "../../dom.js";
import { t } from "../../strings/explain.js";
import { chart } from "../../widgets/chart.js";
import { button, field } from "../../widgets/controls.js";
import { figure, math, prose } from "../../widgets/math.js";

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
  /** @param {number} times 0 goes back to the start */
  function apply(times) {
    applied = times ? [...applied, ...Array(times).fill(eta)].slice(0, most.steps) : [];
    onChange();
  }
  const once = button(t.apply, () => apply(1));
  const often = button("×10", () => apply(10), { "aria-label": t.applyTen });
  const undo = button(t.reset, () => apply(0), { class: "quiet" });
  const status = h("p", { class: "small", role: "status" });
  const curve = chart(t.lossCurve, signal);
  curve.hidden = true;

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
      const mode = steps < 30 ? "lines+markers" : "lines";
      curve.show([{ y: losses, mode }], { xaxis, yaxis: { rangemode: "tozero" } });
    }
  }

  const element = h("section", { class: "card explain-learning", "aria-label": t.learning },
    field([t.eta, " ", math("η")], rate, "inline"),
    div("row", once, often, undo),
    status, curve);
  return Object.assign(element, { show, reset: () => (applied = []), question: () => ({ eta, applied }) });
}
