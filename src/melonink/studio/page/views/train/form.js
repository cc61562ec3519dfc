/** The description of the next run. It holds one recipe, and every part of it shows and changes that. */

import { get, post } from "../../api.js";
import { h, remembered } from "../../dom.js";
import { button, field, select } from "../../widgets/controls.js";
import { distortionPreview } from "./distortion.js";
import { layerEditor } from "./layers.js";
import { settingFields } from "./settings.js";
import { dataSource } from "./source.js";
import { t } from "./strings.js";

/** @typedef {Record<string, any>} Recipe the fields of the library's `Recipe` */
/** @typedef {(settings: Recipe) => void} Change */

/** @param {AbortSignal} signal @param {() => void} onStart */
export async function runForm(signal, onStart) {
  /** @type {{presets: Record<string, Recipe>, choices: Record<string, string[]>}} */
  const { presets, choices } = await get("setup");
  // Until the user touches the recipe, it follows the preset that suits the data.
  const state = remembered("train-recipe", { preset: "cnn", recipe: presets.cnn, touched: false });

  /** @type {Change} */
  function change(settings) {
    Object.assign(state, { recipe: { ...state.recipe, ...settings }, touched: true });
    show();
  }

  /** @param {string} preset */
  function choose(preset, touched = true) {
    Object.assign(state, { preset, recipe: presets[preset], touched });
    show();
  }

  function show() {
    const { preset, recipe } = state;
    const changed = Object.keys(recipe).some((name) => String(recipe[name]) !== String(presets[preset][name]));
    menu.value = preset;
    about.textContent = t.presets[preset] ?? "";
    reset.hidden = !changed;
    settings.show(recipe, source.found()?.count ?? Infinity);
    layers.show(recipe, source.found()?.classes ?? 10);
    distortion.show(recipe, source.found()?.samples ?? []);
  }

  /** @param {boolean} paused */
  async function start(paused) {
    const data = await source.chosen();
    await post("train/start", { data, recipe: state.recipe, name: state.preset, paused });
    onStart();
  }

  const source = dataSource(signal, (found) => (found && !state.touched ? choose(found.preset, false) : show()));
  const menu = select(Object.keys(presets).map((name) => [name, name]), state.preset, choose);
  const about = h("span");
  const reset = button(t.reset, () => choose(state.preset), { class: "link" });
  const settings = settingFields(choices, change);
  const layers = layerEditor(change);
  const distortion = distortionPreview(change);
  const starters = h("fieldset", { class: "train-start" },
    button(t.start, () => start(false), { class: "primary" }),
    button(t.startPaused, () => start(true)));
  const element = h("section", { class: "card train-form", "aria-label": t.form },
    source,
    h("div", { class: "stack tight" }, field(t.preset, menu), h("p", { class: "muted small" }, about, " ", reset)),
    settings.main,
    starters,
    h("div", { class: "folds" }, layers, distortion, settings.more));
  show();

  /** Take over a kept run's settings. @param {string[]} data @param {Recipe} recipe */
  function adopt(data, recipe) {
    const distance = (/** @type {string} */ name) =>
      Object.keys(recipe).filter((key) => String(recipe[key]) !== String(presets[name][key])).length;
    state.preset = Object.keys(presets).reduce((best, name) => (distance(name) < distance(best) ? name : best));
    change(recipe);
    source.adopt(data);
    element.scrollIntoView();
    menu.focus();
  }

  return Object.assign(element, { adopt, setBusy: (/** @type {boolean} */ busy) => (starters.disabled = busy) });
}
