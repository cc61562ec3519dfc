/** Train: describe a run, watch it learn, and compare it with earlier ones. */

import { div, fill } from "../dom.js";
import { t } from "../strings/train.js";
import { heading } from "../widgets/controls.js";
import { runForm } from "./train/form.js";
import { monitor } from "./train/monitor.js";
import { keptRuns } from "./train/runs.js";

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function mount(root, signal) {
  const form = await runForm(signal, () => watched.reveal());
  const runs = keptRuns(signal, form.adopt);
  const watched = monitor(signal, (active) => {
    form.setBusy(active);
    if (!active) runs.refresh();
  });
  fill(root, heading(t.title, t.lead), div("sidebar", form, div("view", watched, runs)));
}
