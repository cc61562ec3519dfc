/** The recipe's numbers and choices as fields: a few in sight, and the rest folded away. */

import { fill, h, showValue } from "../../dom.js";
import { count } from "../../language.js";
import { checkbox, field, select } from "../../widgets/controls.js";
import { dropoutOf, hiddenSizeOf, withDropout, withHiddenSize } from "./spec.js";
import { t } from "./strings.js";

/** @import { Change, Recipe } from "./form.js" */
/** @typedef {HTMLElement & {show: (recipe: Recipe) => void}} Setting */

/** @param {Record<string, string[]>} choices @param {Change} change */
export function settingFields(choices, change) {
  /** @type {Recipe} */
  let current = {};

  /**
   * An emptied field goes to the server as it is, which then names it, and never as some default.
   * @param {string} name
   * @param {(recipe: Recipe) => number | string | undefined} read undefined where the setting does not apply
   * @param {(value: number | "") => Recipe} write
   * @returns {Setting}
   */
  function number(name, read = (recipe) => recipe[name], write = (value) => ({ [name]: value })) {
    const input = h("input", { type: "number", min: 0, step: "any" });
    input.oninput = () => change(write(input.value === "" ? "" : input.valueAsNumber));
    /** @param {Recipe} recipe */
    function show(recipe) {
      input.disabled = read(recipe) === undefined;
      input.placeholder = input.disabled ? t.unused : "";
      showValue(input, read(recipe) ?? "");
    }
    return Object.assign(field(t.settings[name], input), { show });
  }

  /** @param {string} name @returns {Setting} */
  function numbers(name) {
    const input = h("input", { placeholder: t.automatic });
    input.oninput = () => change({ [name]: (input.value.match(/[^\s,，]+/g) ?? []).map(Number) });
    return Object.assign(field(t.settings[name], input), { show: (/** @type {Recipe} */ recipe) => showValue(input, recipe[name].join(", ")) });
  }

  /** @param {string} name @returns {Setting} */
  function choice(name) {
    const menu = select(choices[name].map((value) => [value, t.values[value] ?? value]), "", (value) => change({ [name]: value }));
    return Object.assign(field(t.settings[name], menu), { show: (/** @type {Recipe} */ recipe) => showValue(menu, recipe[name]) });
  }

  /** @param {string} name @returns {Setting} */
  function flag(name) {
    const box = checkbox(t.settings[name], false, (checked) => change({ [name]: checked }));
    return Object.assign(box, { show: (/** @type {Recipe} */ recipe) => box.set(recipe[name]) });
  }

  const main = [
    number("hidden", ({ layers }) => hiddenSizeOf(layers), (units) => ({ layers: withHiddenSize(current.layers, units) })),
    number("learning_rate"),
    number("epochs"),
    // Plain SGD is momentum 0, so a number typed here turns it into the optimizer that has one.
    number("momentum",
      ({ optimizer, momentum }) => (optimizer === "sgd" ? 0 : optimizer === "momentum" ? momentum : undefined),
      (momentum) => ({ momentum, optimizer: current.optimizer === "sgd" ? "momentum" : current.optimizer })),
    number("dropout", ({ layers }) => dropoutOf(layers), (rate) => ({ layers: withDropout(current.layers, rate) })),
    number("batch_size"),
  ];
  const more = [
    ...["optimizer", "loss", "schedule"].map(choice),
    ...["warmup", "weight_decay", "validation", "patience", "epoch_size", "generated", "clutter", "seed"].map((name) => number(name)),
    ...["layer_rates", "start_range"].map(numbers),
    ...["shuffle", "bias_momentum"].map(flag),
  ];

  const note = h("p", { class: "muted small" });

  /** @param {Recipe} recipe @param {number} pictures how many the data has */
  function show(recipe, pictures) {
    current = recipe;
    const inTheBook = recipe.loss === "squared" || recipe.batch_size < 2;
    fill(note, inTheBook && t.batchNote, " ", pictures < recipe.epoch_size && t.epochNote(count(recipe.epoch_size)));
    for (const setting of [...main, ...more]) setting.show(recipe);
  }

  return {
    show,
    main: h("div", { class: "stack tight" }, h("div", { class: "train-settings" }, main), note),
    more: h("details", {},
      h("summary", {}, t.more),
      h("div", { class: "train-settings more" }, more)),
  };
}
