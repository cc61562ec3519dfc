/** "No, that is a 7": keep the drawing, teach it to a copy of the model, and show what that changed. */

import { post } from "../../api.js";
import { div, fill, h } from "../../dom.js";
import { count, percent } from "../../language.js";
import { t } from "../../strings/recognize.js";
import { button } from "../../widgets/controls.js";
import { labelButtons } from "../../widgets/labels.js";
import { modelName } from "../../widgets/model-picker.js";
import { load } from "../../widgets/states.js";
import { scrolling, table } from "../../widgets/table.js";

/** @typedef {{name: "others" | "drawings" | "mnist", count: number, before: number, after: number}} Check */
/** @typedef {{model: string, ids: string[] | null}} Lesson null stands for all of the drawings */

/** @param {Awaited<ReturnType<typeof import("../../widgets/model-picker.js").modelPicker>>} picker */
export function teachingPanel(picker) {
  const choices = div("row");
  const all = button(t.teachAll, () => teach({ ...lessonOf(picker.current().id), ids: null }), { class: "small" });
  const controls = h("fieldset", { class: "recognize-correct" }, h("legend", {}, t.correct), choices);
  const asking = h("fieldset", { class: "row spread bottom" }, controls, all);
  const outcome = h("div", { class: "stack", "aria-live": "polite" });
  /** @type {string | null} */
  let picture = null;
  let offered = "";

  /** @param {string | null} current the picture that a correction would be about */
  function offer(current) {
    const { id, classes } = picker.current();
    picture = current;
    controls.disabled = !picture;
    if (offered !== id) fill(choices, labelButtons(classes, correct));
    offered = id;
  }

  /** @param {string} label */
  async function correct(label) {
    const added = await post("drawings", { drawings: [{ label, picture }] });
    const { model, ids } = lessonOf(picker.current().id);
    await teach({ model, ids: ids && [...ids, ...added.ids] }, added.ids);
  }

  /** @param {Lesson} lesson @param {string[]} [added] drawings that an undo takes away again */
  async function teach(lesson, added = []) {
    const previous = picker.current().id;
    asking.disabled = true;
    await load(outcome, async () => {
      const taught = await post("teach", lesson);
      sessionStorage.setItem(`lesson:${taught.id}`, JSON.stringify(lesson));
      await picker.refresh(taught.id);
      const undo = async () => {
        await post("drawings/delete", { ids: added });
        await picker.refresh(previous);
        await post("models/delete", { id: taught.id });
        await picker.refresh();
        fill(outcome, h("p", { class: "notice" }, t.undone(modelName(previous))));
      };
      return [
        div("notice good row spread", t.taught(taught.count, taught.id), button(t.undo, undo, { class: "small" })),
        taught.misread > 0 && h("p", { class: "notice warning" }, t.stillMisread(taught.misread)),
        taught.checks.length > 0 && scrolling(t.checks, table([t.checks, t.before, t.after], taught.checks.map(row))),
      ];
    }, t.teaching);
    asking.disabled = false;
  }

  return Object.assign(div("stack recognize-teaching", asking, outcome), { offer });
}

/**
 * What a model was taught, and from which. Each correction goes back to that model with all the
 * corrections so far, so that small drifts do not pile up.
 * @param {string} id @returns {Lesson}
 */
const lessonOf = (id) => JSON.parse(sessionStorage.getItem(`lesson:${id}`) ?? "null") ?? { model: id, ids: [] };

/** @param {Check} check */
function row({ name, count: total, before, after }) {
  const scores = [before, after].map((right) => (total < 100 ? `${right} / ${total}` : percent(right / total, 2)));
  return [`${t.checked[name]} (${count(total)})`, ...scores];
}
