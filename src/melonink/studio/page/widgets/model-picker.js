/** Choosing among the bundled and the saved models. The choice is shared by the views of one tab. */

import { get } from "../api.js";
import { t } from "../strings/shared.js";
import { field, select } from "./controls.js";

/**
 * @typedef {object} ModelSummary
 * @property {string} id what routes take as `model`
 * @property {boolean} bundled
 * @property {string[]} classes
 * @property {string} layers the hidden layers, as `--layers` takes them
 * @property {boolean} explainable it has the shape of the book's network
 * @property {string} loss
 * @property {number} parameters
 * @property {number} modified seconds since 1970
 * @property {number} epochs
 * @property {number | null} accuracy on its validation split
 */

/** @param {string} id */
export const modelName = (id) => t.bundled[id] ?? id;

/** Make a model the one that pickers start on. @param {string} id */
export const chooseModel = (id, key = "model") => sessionStorage.setItem(key, id);

/**
 * @param {object} settings
 * @param {AbortSignal} settings.signal
 * @param {(model: ModelSummary) => void} settings.onChange
 * @param {(model: ModelSummary) => boolean} [settings.accepts] must accept a bundled model
 * @param {string} [settings.key] a picker with its own key remembers its own choice
 */
export async function modelPicker({ signal, onChange, accepts = () => true, key = "model" }) {
  /** @type {ModelSummary[]} */
  let models = [];
  const current = () => models.find(({ id }) => id === sessionStorage.getItem(key)) ?? models[0];
  const menu = select([], (id) => {
    chooseModel(id, key);
    onChange(current());
  });

  /** List the models again, and move to `id` if one is given. @param {string} [id] */
  async function refresh(id) {
    const before = menu.value;
    models = (await get("models")).models.filter(accepts);
    if (id) chooseModel(id, key);
    menu.offer(models.map((model) => [model.id, modelName(model.id)]));
    menu.value = current().id;
    if (before && before !== menu.value) onChange(current());
  }

  await refresh();
  addEventListener("workspacechange", () => refresh(), { signal });
  return Object.assign(field(t.model, menu, "model-picker"), { current, refresh });
}
