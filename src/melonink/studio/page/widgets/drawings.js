/** Relabelling and deleting the user's drawings. Each says what it did and offers to undo it. */

import { post } from "../api.js";
import { h } from "../dom.js";
import { t } from "../strings/shared.js";
import { button, form } from "./controls.js";
import { toast } from "./toast.js";

/** @typedef {{id: string, label: string}} Drawing */

/**
 * A field for a new label, and the two buttons.
 * @param {() => Drawing[]} take gives the drawings to change @param {() => unknown} refresh
 */
export function drawingTools(take, refresh, suggestion = "") {
  const field = h("input", { value: suggestion, required: true, placeholder: t.newLabel, "aria-label": t.newLabel });
  /** @param {string} action @param {object} body */
  const change = (action, body) => post(`drawings/${action}`, body).finally(refresh);

  async function relabel() {
    const [drawings, label] = [take(), field.value.trim()];
    /** @type {{ids: string[]}} a drawing that moves gets a new id */
    const { ids } = await change("relabel", { ids: drawings.map(({ id }) => id), labels: drawings.map(() => label) });
    const undo = () => change("relabel", { ids, labels: drawings.map((drawing) => drawing.label) });
    toast(t.relabelled(ids.length, label), { undo, focus: true });
  }

  async function remove() {
    const ids = take().map(({ id }) => id);
    await change("delete", { ids });
    toast(t.deleted(ids.length), { undo: () => change("restore", { ids }), focus: true });
  }

  const buttons = [h("button", { class: "small" }, t.relabel), button(t.delete, remove, { class: "quiet small" })];
  return Object.assign(form(relabel, field, buttons), { className: "row drawing-tools" });
}
