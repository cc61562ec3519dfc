/** Diagnose: a model's score on some labelled pictures, its mistakes, and the labels that are in doubt. */

import { download, get, upload } from "../api.js";
import { div, fill, h } from "../dom.js";
import { count, percent } from "../language.js";
import { t } from "../strings/diagnose.js";
import { button, field, heading, notices, select } from "../widgets/controls.js";
import { fileDrop } from "../widgets/drop.js";
import { modelPicker } from "../widgets/model-picker.js";
import { empty, load } from "../widgets/states.js";
import { misreadings, suspects } from "./diagnose/examples.js";
import { confusion } from "./diagnose/matrix.js";

/**
 * @typedef {Record<"picture" | "source" | "label" | "answer", string> & {confidence: number, drawing?: string}} Example
 * @typedef {{label: string, answer: string, count: number, examples: Example[]}} Cell
 *
 * @typedef {object} Diagnosis
 * @property {number} accuracy
 * @property {number} count
 * @property {string[]} unknown classes that only the data has
 * @property {string[]} warnings
 * @property {string[] | null} classes null if they are too many for a matrix; `cells` are then the commonest mistakes
 * @property {{label: string, accuracy: number}[]} rows
 * @property {Cell[]} cells
 * @property {Example[]} mistakes
 * @property {Example[]} suspects the surest of the `doubted`
 * @property {number} doubted
 */

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function mount(root, signal) {
  const hasDrawings = async () => Object.keys((await get("drawings")).counts).length > 0;
  const panel = div("view");
  const show = () => load(panel, result, t.working);
  const picker = await modelPicker({ signal, onChange: show });
  const sources = select([["drawings", t.drawings], ["mnist", t.mnist]], show);
  if (!(await hasDrawings())) sources.value = "mnist";

  /** @returns {Promise<import("../dom.js").Child>} */
  async function result() {
    const query = { model: picker.current().id, data: sources.value };
    if (query.data === "drawings" && !(await hasDrawings())) {
      return empty(t.noDrawings, h("a", { class: "button primary", href: "#draw" }, t.draw));
    }
    /** @type {Diagnosis} */
    const found = await get("diagnose", query);
    const examples = misreadings(found, query.model, () => matrix.release());
    const matrix = confusion(found, examples.show);
    return [
      div("row spread",
        h("p", { class: "diagnose-score" },
          h("strong", {}, percent(found.accuracy, 2)), " ", t.score(count(found.count))),
        button(t.report, () => download("diagnose/report", query, "report.html"))),
      ...notices(found.warnings),
      found.unknown.length > 0 && h("p", { class: "notice warning" }, t.unknown(found.unknown.slice(0, 10).join(", "))),
      div("diagnose-pair", matrix, examples),
      suspects(found, async () => fill(panel, await result())), // with no loading state, which would make it jump
    ];
  }

  /** @param {File[]} files */
  async function onFiles(files) {
    const { path } = await upload("setup/files", files);
    sources.append(h("option", { value: path, selected: true }, path.split(/[\\/]/).pop()));
    await show();
  }

  fill(root,
    heading(t.title, t.lead, div("row bottom", picker, field(t.data, sources))),
    panel,
    fileDrop({ signal, hint: t.drop, onFiles, many: true }));
  show();
}
