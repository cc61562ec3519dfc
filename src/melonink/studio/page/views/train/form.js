/** The description of the next run. It holds one recipe, and every part of it shows and changes that. */

import { get, post } from "../../api.js";
import { div, h, remembered } from "../../dom.js";
import { t } from "../../strings/train.js";
import { button, field, note, select } from "../../widgets/controls.js";
import { distortionPreview } from "./distortion.js";
import { layerEditor } from "./layers.js";
import { settingFields } from "./settings.js";
import { dataSource } from "./source.js";

/** @typedef {Record<string, any>} Recipe the fields of the library's `Recipe` */
/** @typedef {(settings: Recipe) => void} Change */

/** How many settings differ. @param {Recipe} one @param {Recipe} other */
const distance = (one, other) => Object.keys(one).filter((name) => String(one[name]) !== String(other[name])).length;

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
    menu.value = preset;
    about.textContent = t.presets[preset] ?? "";
    reset.hidden = !distance(recipe, presets[preset]);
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
  const menu = select(Object.keys(presets).map((name) => [name, name]), choose);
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
    div("stack tight", field(t.preset, menu), note(about, " ", reset)),
    settings.main,
    starters,
    div("folds", layers, distortion, settings.more));
  show();

  /** Take over a kept run's settings. @param {string[]} data @param {Recipe} recipe */
  function adopt(data, recipe) {
    [state.preset] = Object.keys(presets).sort((a, b) => distance(recipe, presets[a]) - distance(recipe, presets[b]));
    change(recipe);
    source.adopt(data);
    element.scrollIntoView();
    menu.focus();
  }

  return Object.assign(element, { adopt, setBusy: (/** @type {boolean} */ busy) => (starters.disabled = busy) });
}
