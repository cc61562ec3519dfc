/** Loss and accuracy by epoch, side by side, for one run or for several. */

import { div, h } from "../../dom.js";
import { t } from "../../strings/train.js";
import { chart } from "../../widgets/chart.js";

/** @typedef {{epoch: number[], loss: number[], accuracy: number[]}} Curve */
/** @typedef {{training: Curve, validation: Curve}} Curves */
/** @typedef {Record<string, any> & {curve: Curve}} Line a curve, and how plotly draws it */

const WITHOUT_DATA = { loss: [-2, 0], accuracy: [0, 1] };

/** @param {AbortSignal} signal */
export function curveCharts(signal) {
  const figures = /** @type {const} */ (["loss", "accuracy"]);
  const charts = figures.map((figure) => chart(t.byEpoch(t[figure]), signal));
  const element = div("columns train-curves",
    figures.map((figure, index) => div("stack tight", h("h3", {}, t[figure]), charts[index])));

  /** @param {Line[]} lines @param {number} [epochs] where the axis ends, so that it stands still during a run */
  function show(lines, epochs) {
    const drawn = lines.filter(({ curve }) => curve.epoch.length);
    // The first moments of a run are far below the rest, and would press its accuracy into one line.
    const clipmin = Math.min(...drawn.flatMap(({ curve }) => curve.accuracy.slice(curve.accuracy.length / 25))) - 0.01;
    const axes = {
      loss: { type: "log", tickformat: ".3~g", nticks: 4 },
      accuracy: { tickformat: ".2~%", nticks: 6, autorangeoptions: { clipmin, clipmax: 1.002 } },
    };
    return Promise.all(figures.map((figure, index) => charts[index].show(
      drawn.map(({ curve, ...style }) => ({ x: curve.epoch, y: curve[figure], cliponaxis: false, ...style })),
      {
        showlegend: true,
        xaxis: { title: { text: t.epoch }, nticks: 6, rangemode: "tozero", ...(epochs && { range: [0, epochs] }) },
        yaxis: drawn.length ? axes[figure] : { ...axes[figure], range: WITHOUT_DATA[figure] },
      })));
  }

  return Object.assign(element, { show });
}
