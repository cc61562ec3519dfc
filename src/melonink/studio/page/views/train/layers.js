/** The layer editor: a row for each hidden layer, with the shape that comes out of it and its parameters. */

import { latest, post } from "../../api.js";
import { div, fill, h, showValue } from "../../dom.js";
import { count } from "../../language.js";
import { t } from "../../strings/train.js";
import { button, checkbox, field } from "../../widgets/controls.js";
import { specOf, wordsOf } from "./spec.js";

/** @import { Change, Recipe } from "./form.js" */
/** @import { Word } from "./spec.js" */

/** Each kind of layer: its numbers with the values that a new one has.
 * @type {Record<string, Record<string, string>>} */
const KINDS = {
  conv: { channels: "16", kernel: "3" },
  pool: { window: "2" },
  dense: { units: "64" },
  relu: {},
  sigmoid: {},
  tanh: {},
  batchnorm: {},
  dropout: { rate: "0.2" },
};

/** @param {Change} change */
export function layerEditor(change) {
  /** @type {Word[]} */
  let words = [];
  /** @type {ReturnType<typeof row>[]} */
  let rows = [];
  let asked = { layers: "", classes: 0, rejects: false };
  let rates = 0;

  /** @param {string} layers */
  function edit(layers) {
    const weighted = 1 + wordsOf(layers).filter(([kind]) => kind === "dense" || kind === "conv").length;
    change(rates && rates !== weighted ? { layers, layer_rates: [] } : { layers });
  }

  /** @param {number} from @param {number} to */
  function move(from, to) {
    edit(specOf(words.toSpliced(from, 1).toSpliced(to, 0, words[from])));
    (rows[to].up.disabled ? rows[to].remove : rows[to].up).focus();
  }

  /** A convolution or a pool goes before the dense layers, where it can work. @param {string} kind */
  function add(kind) {
    const dense = kind === "conv" || kind === "pool" ? words.findIndex(([each]) => each === "dense") : -1;
    edit(specOf(words.toSpliced(dense < 0 ? words.length : dense, 0, [kind, ...Object.values(KINDS[kind])])));
  }

  /** @param {Word} word @param {number} index */
  function row([kind], index) {
    const write = () => {
      const padded = padding?.querySelector("input")?.checked;
      edit(specOf(words.with(index, [kind, ...inputs.map(({ value }) => value), ...(padded ? ["same"] : [])])));
    };
    /** @type {HTMLInputElement[]} */
    const inputs = Object.keys(KINDS[kind] ?? {}).map((name) => h("input", {
      type: "number", min: 0, step: name === "rate" ? "any" : 1, oninput: write,
      title: t.numbers[name], "aria-label": t.numbers[name],
    }));
    const padding = kind === "conv" ? checkbox(t.same, false, write) : undefined;
    const figures = h("span", { class: "train-figures" });
    const named = (/** @type {string} */ action) =>
      ({ class: "quiet small", title: action, "aria-label": `${action}: ${index + 1}, ${kind}` });
    const up = button("↑", () => move(index, index - 1), { ...named(t.moveUp), disabled: index === 0 });
    const remove = button("×", () => {
      edit(specOf(words.toSpliced(index, 1)));
      (rows[index]?.remove ?? text).focus();
    }, named(t.remove));
    const item = h("li", {},
      h("div", {}, h("code", {}, kind), !padding && inputs), figures, up, remove,
      padding && div("row", inputs.map((input) => field(input.title, input)), padding));

    /** @param {Word} word */
    function show(word) {
      inputs.forEach((input, at) => showValue(input, word[at + 1] ?? (kind === "pool" ? 2 : "")));
      padding?.set(word[3] === "same");
    }
    return { kind, item, figures, up, remove, show };
  }

  const measure = latest(async () => {
    /** @type {{layers: {shape: number[], parameters: number}[]} | Error} */
    const answer = await post("setup/layers", asked).catch((error) => error);
    const layers = answer instanceof Error ? [] : answer.layers;
    [...rows.map(({ figures }) => figures), outputFigures].forEach((figures, index) => {
      const { shape, parameters } = layers[index] ?? {};
      fill(figures, h("span", {}, shape?.join("×")), h("span", {}, parameters > 0 && count(parameters)));
    });
    fault.textContent = answer instanceof Error ? answer.message : "";
    const parameters = layers.reduce((sum, layer) => sum + layer.parameters, 0);
    total.textContent = fault.textContent ? t.cannotWork : t.parameters(count(parameters));
  });

  const [list, total] = [h("ol", { class: "train-layers" }), h("span")];
  const outputFigures = h("span", { class: "train-figures" });
  const fault = h("p", { class: "notice bad", role: "alert" });
  const text = h("input", { class: "code", spellcheck: "false", autocapitalize: "off" });
  text.oninput = () => edit(text.value);
  const kinds = Object.keys(KINDS).map((kind) =>
    button(kind, () => add(kind), { class: "small code", title: t.kinds[kind] }));
  const element = h("details", {},
    h("summary", {}, t.layers, total),
    div("stack",
      list,
      fault,
      h("div", { class: "field", role: "group", "aria-label": t.addLayer },
        h("span", {}, t.addLayer), div("row train-kinds", kinds)),
      field(t.asText, text)));

  /** @param {Recipe} recipe @param {number} classes */
  function show({ layers, layer_rates, clutter }, classes) {
    [words, rates] = [wordsOf(layers), layer_rates.length];
    if (!list.children.length || String(words.map(([kind]) => kind)) !== String(rows.map(({ kind }) => kind))) {
      rows = words.map(row);
      const titles = h("span", { class: "train-figures" }, h("span", {}, t.shape), h("span", {}, t.parameterCount));
      fill(list,
        h("li", { class: "muted" }, h("span", {}, t.input), titles),
        rows.map(({ item }) => item),
        h("li", {}, h("span", {}, t.output), outputFigures));
    }
    rows.forEach((each, index) => each.show(words[index]));
    showValue(text, layers);
    const wanted = { layers, classes, rejects: clutter > 0 };
    if (JSON.stringify(wanted) === JSON.stringify(asked)) return;
    asked = wanted;
    measure();
  }

  return Object.assign(element, { show });
}
