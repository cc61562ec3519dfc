/** "No, that is a 7": keep the drawing, teach it to a copy of the model, and show what that changed. */

import { post } from "../../api.js";
import { fill, h } from "../../dom.js";
import { count, percent } from "../../language.js";
import { button, scrolling, select } from "../../widgets/controls.js";
import { modelName } from "../../widgets/model-picker.js";
import { load } from "../../widgets/states.js";
import { t } from "./strings.js";

/** @typedef {{name: "others" | "drawings" | "mnist", count: number, before: number, after: number}} Check */
/** @typedef {{model: string, drawings: string[] | null}} Lesson null stands for all of the drawings */

const MOST_BUTTONS = 12;

/** @param {Awaited<ReturnType<typeof import("../../widgets/model-picker.js").modelPicker>>} picker */
export function teachingPanel(picker) {
  const choices = h("div", { class: "row" });
  const all = button(t.teachAll, () => teach({ ...lessonOf(picker.current().id), drawings: null }), { class: "small" });
  const controls = h("fieldset", { class: "recognize-correct" }, h("legend", {}, t.correct), choices);
  const outcome = h("div", { class: "stack", "aria-live": "polite" });
  /** @type {string | null} */
  let picture = null;
  let [offered, busy] = ["", false];

  /** @param {string | null} current the picture that a correction would be about */
  function offer(current) {
    const { id, classes } = picker.current();
    picture = current;
    controls.disabled = !picture || busy;
    all.disabled = busy;
    if (offered === id) return;
    offered = id;
    if (classes.length <= MOST_BUTTONS) {
      fill(choices, classes.map((label) => button(label, () => correct(label), { "aria-label": t.thatIs(label) })));
    } else {
      const menu = select(classes.map((label) => [label, label]), "", () => {});
      menu.ariaLabel = t.correct;
      fill(choices, menu, button(t.teach, () => correct(menu.value)));
    }
  }

  /** @param {string} label */
  async function correct(label) {
    const { ids } = await post("drawings", { label, picture });
    const { model, drawings } = lessonOf(picker.current().id);
    await teach({ model, drawings: drawings && [...drawings, ...ids] }, ids);
  }

  /** @param {Lesson} lesson @param {string[]} [added] drawings that an undo takes away again */
  async function teach(lesson, added = []) {
    const previous = picker.current().id;
    busy = true;
    offer(picture);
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
        h("div", { class: "notice good row spread" }, t.taught(taught.count, taught.id), button(t.undo, undo, { class: "small" })),
        taught.misread > 0 && h("p", { class: "notice warning" }, t.stillMisread(taught.misread)),
        taught.checks.length > 0 && scrolling(t.checks, table(taught.checks)),
      ];
    }, t.teaching);
    busy = false;
    offer(picture);
  }

  const element = h("div", { class: "stack recognize-teaching" }, h("div", { class: "row spread bottom" }, controls, all), outcome);
  return Object.assign(element, { offer });
}

/**
 * What a model was taught, and from which. Each correction goes back to that model with all the
 * corrections so far, so that small drifts do not pile up.
 * @param {string} id @returns {Lesson}
 */
const lessonOf = (id) => JSON.parse(sessionStorage.getItem(`lesson:${id}`) ?? "null") ?? { model: id, drawings: [] };

/** @param {Check[]} checks */
function table(checks) {
  /** @param {number} right @param {number} of */
  const score = (right, of) => h("td", { class: "number" }, of < 100 ? `${right} / ${of}` : percent(right / of, 2));
  return h("table", {},
    h("thead", {}, h("tr", {}, h("th", {}, t.checks), [t.before, t.after].map((title) => h("th", { class: "number" }, title)))),
    h("tbody", {}, checks.map((check) => h("tr", {},
      h("td", {}, `${t.checked[check.name]} (${count(check.count)})`),
      score(check.before, check.count),
      score(check.after, check.count)))));
}
