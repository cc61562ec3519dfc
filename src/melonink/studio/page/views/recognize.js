/** Recognize: the pad, the answer, and a look inside the model that gave it. */

import { get, latest, post } from "../api.js";
import { div, fill, h } from "../dom.js";
import { t } from "../strings/recognize.js";
import { button, heading, note } from "../widgets/controls.js";
import { fileDrop } from "../widgets/drop.js";
import { modelPicker } from "../widgets/model-picker.js";
import { pad } from "../widgets/pad.js";
import { answerPanel } from "./recognize/answer.js";
import { filesPanel } from "./recognize/files.js";
import { insidePanel } from "./recognize/inside.js";
import { teachingPanel } from "./recognize/teaching.js";

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function mount(root, signal) {
  /** @type {string | null} a picture from a file or from MNIST, which stands in while the pad is empty */
  let borrowed = null;
  let penDown = false;

  const ask = latest(async () => {
    const asked = { model: picker.current().id, picture: sheet.picture() ?? borrowed, pen_down: penDown };
    const found = asked.picture ? await answer.waitFor(post("recognize", asked)) : null;
    answer.show(picker.current().classes, found);
    answer.setAttribute("aria-busy", String(asked.pen_down)); // a screen reader waits for the pen to lift
    teaching.offer(asked.picture);
    inside.show(asked.model, found?.seen);
  });

  /** @param {string} picture */
  function borrow(picture) {
    sheet.clear();
    borrowed = picture;
    ask();
  }

  /** @param {boolean} finished */
  function onStroke(finished) {
    [borrowed, penDown] = [null, !finished];
    ask();
  }

  function onModel() {
    files.refresh();
    ask();
  }

  const picker = await modelPicker({ signal, onChange: onModel });
  const sheet = pad({ signal, key: "digit", onChange: onStroke });
  const answer = answerPanel();
  const teaching = teachingPanel(picker);
  const files = filesPanel(() => picker.current().id, borrow);
  const inside = insidePanel(signal);
  const example = button(t.example, async () => borrow((await get("recognize/example")).picture), { class: "link" });
  const drop = fileDrop({ signal, hint: t.drop, onFiles: files.read, many: true });

  fill(root,
    heading(t.title, t.lead, picker),
    div("sidebar",
      div("card recognize-pad", answer.badge, sheet, drop, note(t.noPen, " ", example)),
      div("view", h("section", { class: "card", "aria-label": t.answer }, answer, teaching), files, inside)));
  addEventListener("reconnect", ask, { signal });
  ask();
}
