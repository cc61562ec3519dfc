/** The pictures behind the numbers: misread ones with their nearest training examples, and doubtful labels. */

import { post } from "../../api.js";
import { div, fill, h } from "../../dom.js";
import { count, percent } from "../../language.js";
import { t } from "../../strings/diagnose.js";
import { button } from "../../widgets/controls.js";
import { drawingTools } from "../../widgets/drawings.js";
import { picture } from "../../widgets/picture.js";

/** @import { Child } from "../../dom.js" */
/** @import { Cell, Diagnosis, Example } from "../diagnose.js" */

/**
 * A card that shows the most confident mistakes, until it is told to `show` a cell of the matrix.
 * @param {Diagnosis} found @param {string} model @param {() => void} onBack
 */
export function misreadings(found, model, onBack) {
  const element = h("section", { class: "card diagnose-misread" });
  const shown = [...found.mistakes, ...found.cells.flatMap((cell) => cell.examples)];
  const pictures = [...new Set(shown.filter(({ label, answer }) => label !== answer).map((one) => one.picture))];
  /** @type {{picture: string, label: string}[][] | null | undefined} undefined until the answer comes */
  let neighbors;
  /** @type {Cell | undefined} */
  let chosen;

  /** @param {Cell} [cell] */
  function show(cell) {
    chosen = cell;
    const examples = cell?.examples ?? found.mistakes;
    const title = cell ? t.readAs(cell.label, cell.answer) : t.mistakes;
    const about = neighbors === undefined ? t.searching : neighbors ? t.neighbors : t.noTraining;
    fill(element,
      div("row spread",
        h("h2", { tabindex: -1 }, title),
        cell && button(t.back, back, { class: "quiet small" })),
      h("p", { class: "muted small" },
        cell && cell.count > examples.length && `${t.someOf(examples.length, count(cell.count))} `,
        examples.length ? examples[0].label !== examples[0].answer && about : t.noMistakes),
      examples.length > 0 && h("ul", { class: "diagnose-list", tabindex: 0, "aria-label": title },
        examples.map(item)));
  }

  function back() {
    onBack();
    show();
    element.querySelector("h2")?.focus();
  }

  /** @param {Example} example */
  function item(example) {
    const nearest = neighbors?.[pictures.indexOf(example.picture)] ?? [];
    return entry(example, t.readAs, div("diagnose-nearest",
      nearest.map((near) => h("figure", {}, picture(near.picture), h("figcaption", {}, near.label)))));
  }

  show();
  if (pictures.length) {
    post("diagnose/neighbors", { model, pictures }).then((answer) => {
      neighbors = answer.neighbors;
      show(chosen);
    });
  }
  return Object.assign(element, { show });
}

/** The user's own drawings can be mended here. @param {Diagnosis} found @param {() => unknown} onChange */
export function suspects(found, onChange) {
  /** @param {Example} example */
  function item(example) {
    const { drawing: id, label, answer } = example;
    return entry(example, t.looksLike, id && drawingTools(() => [{ id, label }], onChange, answer));
  }

  return h("section", { class: "card diagnose-suspects" },
    h("h2", {}, t.suspects),
    h("p", { class: "muted small" },
      found.doubted > found.suspects.length && `${t.someOf(found.suspects.length, count(found.doubted))} `,
      found.doubted ? t.suspectsLead : t.noSuspects),
    found.doubted > 0 && h("ul", { class: "diagnose-list" }, found.suspects.map(item)));
}

/** @param {Example} example @param {(label: string, answer: string) => string} caption @param {Child} more */
function entry({ label, answer, confidence, drawing, source, ...example }, caption, more) {
  const place = source.split(/[\\/]/).slice(-3).join("/");
  return h("li", {},
    picture(example.picture),
    h("div", {},
      h("p", {}, caption(label, answer), " ", h("span", { class: "muted" }, `(${percent(confidence, 0)})`)),
      !drawing && h("p", { class: "muted diagnose-source", title: source }, place),
      more));
}
