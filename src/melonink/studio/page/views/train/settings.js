/** The recipe's numbers and choices as fields: a few in sight, and the rest folded away. */

import { div, fill, h, showValue } from "../../dom.js";
import { count } from "../../language.js";
import { t } from "../../strings/train.js";
import { checkbox, field, note, select } from "../../widgets/controls.js";
import { dropoutOf, hiddenSizeOf, withDropout, withHiddenSize } from "./spec.js";

/** @import { Change, Recipe } from "./form.js" */

/** @param {Record<string, string[]>} choices @param {Change} change */
export function settingFields(choices, change) {
  /** @type {Recipe} */
  let current = {};
  /** @type {((recipe: Recipe) => void)[]} each puts one setting into its field */
  const shows = [];

  /**
   * An emptied field goes to the server as it is, which then names it, and never as some default.
   * @param {string} name
   * @param {(recipe: Recipe) => number | string | undefined} read undefined where the setting does not apply
   * @param {(value: number | "") => Recipe} write
   */
  function number(name, read = (recipe) => recipe[name], write = (value) => ({ [name]: value })) {
    const input = h("input", { type: "number", min: 0, step: "any" });
    input.oninput = () => change(write(input.value === "" ? "" : input.valueAsNumber));
    shows.push((recipe) => {
      input.disabled = read(recipe) === undefined;
      input.placeholder = input.disabled ? t.unused : "";
      showValue(input, read(recipe) ?? "");
    });
    return field(t.settings[name], input);
  }

  /** @param {string} name */
  function numbers(name) {
    const input = h("input", { placeholder: t.automatic });
    input.oninput = () => change({ [name]: (input.value.match(/[^\s,，]+/g) ?? []).map(Number) });
    shows.push((recipe) => showValue(input, recipe[name].join(", ")));
    return field(t.settings[name], input);
  }

  /** @param {string} name */
  function choice(name) {
    const menu = select(choices[name].map((id) => [id, t.values[id] ?? id]), (id) => change({ [name]: id }));
    shows.push((recipe) => showValue(menu, recipe[name]));
    return field(t.settings[name], menu);
  }

  /** @param {string} name */
  function flag(name) {
    const box = checkbox(t.settings[name], false, (checked) => change({ [name]: checked }));
    shows.push((recipe) => box.set(recipe[name]));
    return box;
  }

  const main = [
    number("hidden",
      ({ layers }) => hiddenSizeOf(layers),
      (units) => ({ layers: withHiddenSize(current.layers, units) })),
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
    ...["warmup", "weight_decay", "validation", "patience", "epoch_size", "generated", "clutter", "seed"]
      .map((name) => number(name)),
    ...["layer_rates", "start_range"].map(numbers),
    ...["shuffle", "bias_momentum"].map(flag),
  ];

  const remark = note();

  /** @param {Recipe} recipe @param {number} pictures how many the data has */
  function show(recipe, pictures) {
    current = recipe;
    const inTheBook = recipe.loss === "squared" || recipe.batch_size < 2;
    fill(remark, inTheBook && t.batchNote, " ", pictures < recipe.epoch_size && t.epochNote(count(recipe.epoch_size)));
    for (const showOne of shows) showOne(recipe);
  }

  return {
    show,
    main: div("stack tight", div("train-settings", main), remark),
    more: h("details", {}, h("summary", {}, t.more), div("train-settings more", more)),
  };
}
