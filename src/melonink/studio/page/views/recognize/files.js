/** The answers for dropped files. Choosing one shows it as if it had been drawn. */

import { upload } from "../../api.js";
import { div, fill, h } from "../../dom.js";
import { count } from "../../language.js";
import { t } from "../../strings/recognize.js";
import { button, note, notices } from "../../widgets/controls.js";
import { picture } from "../../widgets/picture.js";

/** @import { Answer } from "./answer.js" */

/** @param {() => string} model @param {(picture: string) => void} onChoose */
export function filesPanel(model, onChoose) {
  const element = h("section", { class: "card recognize-files", hidden: true });
  /** @type {File[]} */
  let shown = [];

  /** @param {File[]} files */
  async function read(files) {
    /** @type {{answers: (Answer & {source: string})[], total: number, warnings: string[]}} */
    const { answers, total, warnings } = await upload("recognize/files", files, { model: model() });
    const several = answers[0].several;
    shown = files;
    element.hidden = total === 1 && !warnings.length && !several;
    fill(element,
      div("row spread",
        h("h2", {}, t.answers(count(total))),
        button(t.close, () => (element.hidden = true), { class: "quiet small" })),
      several && h("p", { class: "notice warning" }, t.several, " ", h("a", { href: "#read" }, t.openRead)),
      notices(warnings),
      h("ul", { class: "tiles" }, answers.map(({ seen, source, label }) =>
        h("li", {}, button([picture(seen, source), label ?? "?"], () => onChoose(seen), { title: source })))),
      total > answers.length && note(t.firstOnly(answers.length)));
    if (!several) onChoose(answers[0].seen);
  }

  return Object.assign(element, { read, refresh: () => element.hidden || read(shown) });
}
