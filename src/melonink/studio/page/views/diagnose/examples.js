/** The pictures behind the numbers: misread ones with their nearest training examples, and doubtful labels. */

import { post } from "../../api.js";
import { fill, h } from "../../dom.js";
import { count, percent } from "../../language.js";
import { button } from "../../widgets/controls.js";
import { picture } from "../../widgets/picture.js";
import { toast } from "../../widgets/toast.js";
import { t } from "./strings.js";

/** @import { Child } from "../../dom.js" */
/** @import { Cell, Diagnosis, Example } from "../diagnose.js" */

/**
 * A card that shows the most confident mistakes, until it is told to `show` a cell of the matrix.
 * @param {Diagnosis} found @param {string} model @param {() => void} onBack
 */
export function misreadings(found, model, onBack) {
  const element = h("section", { class: "card diagnose-misread" });
  const shown = [...found.mistakes, ...found.cells.flatMap((cell) => (cell.label === cell.answer ? [] : cell.examples))];
  const pictures = [...new Set(shown.map((example) => example.picture))];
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
      h("div", { class: "row spread" }, h("h2", { tabindex: -1 }, title), cell && button(t.back, back, { class: "quiet small" })),
      h("p", { class: "muted small" },
        cell && cell.count > examples.length && `${t.someOf(examples.length, count(cell.count))} `,
        examples.length ? examples[0].label !== examples[0].answer && about : t.noMistakes),
      examples.length > 0 && h("ul", { class: "diagnose-list", tabindex: 0, "aria-label": title }, examples.map(item)));
  }

  function back() {
    onBack();
    show();
    element.querySelector("h2")?.focus();
  }

  /** @param {Example} example */
  function item(example) {
    const nearest = neighbors?.[pictures.indexOf(example.picture)] ?? [];
    return entry(example, t.readAs, h("div", { class: "diagnose-nearest" },
      nearest.map((near) => h("figure", {}, picture(near.picture, ""), h("figcaption", {}, near.label)))));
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

/** The user's own drawings can be mended here. @param {Diagnosis} found @param {() => Promise<void>} onChange */
export function suspects(found, onChange) {
  /** @param {string} id @param {string} label */
  const relabel = (id, label) => post("drawings/relabel", { drawings: [{ id, label }] }).finally(onChange);

  /** @param {Example} example */
  function remedies({ drawing, label, answer }) {
    if (!drawing) return null;
    const wanted = h("input", { value: answer, size: 2, required: true, "aria-label": t.newLabel });
    const onsubmit = async (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      const { ids } = await relabel(drawing, wanted.value);
      toast(t.relabelled(wanted.value), { undo: () => relabel(ids[0], label) });
    };
    const remove = async () => {
      await post("drawings/delete", { ids: [drawing] }).finally(onChange);
      toast(t.deleted, { undo: () => post("drawings/restore", { ids: [drawing] }).finally(onChange) });
    };
    return h("form", { class: "row", onsubmit },
      wanted, h("button", { class: "small" }, t.relabel), button(t.delete, remove, { class: "quiet small" }));
  }

  return h("section", { class: "card diagnose-suspects" },
    h("h2", { tabindex: -1 }, t.suspects),
    h("p", { class: "muted small" },
      found.doubted > found.suspects.length && `${t.someOf(found.suspects.length, count(found.doubted))} `,
      found.doubted ? t.suspectsLead : t.noSuspects),
    found.doubted > 0 && h("ul", { class: "diagnose-list" }, found.suspects.map((one) => entry(one, t.looksLike, remedies(one)))));
}

/** @param {Example} example @param {(label: string, answer: string) => string} caption @param {Child} more */
const entry = (example, caption, more) =>
  h("li", {},
    picture(example.picture, "", { size: "4.25rem" }),
    h("div", {},
      h("p", {}, caption(example.label, example.answer), " ", h("span", { class: "muted" }, `(${percent(example.confidence, 0)})`)),
      !example.drawing && h("p", { class: "muted diagnose-source", title: example.source }, example.source.split(/[\\/]/).slice(-3).join("/")),
      more));
