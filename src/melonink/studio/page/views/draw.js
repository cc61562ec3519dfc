/** Draw: collect labelled drawings, one key for each. */

import { download, post, upload } from "../api.js";
import { div, fill, h, onKey } from "../dom.js";
import { t } from "../strings/draw.js";
import { alone, button, card, field, heading, note, notices } from "../widgets/controls.js";
import { fileDrop } from "../widgets/drop.js";
import { pad } from "../widgets/pad.js";
import { toast } from "../widgets/toast.js";
import { DIGITS, gallery } from "./draw/gallery.js";

const EXPORTS = { original: "drawings-3_04.zip", csv: "drawings.csv", images: "drawings.zip" };

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function mount(root, signal) {
  const sheet = pad({ signal, key: "collect" });
  const other = h("input", { size: 6, oninput: prompt });
  const asked = h("strong");
  const saveButton = button("", () => save(wanted()), { class: "primary" });
  const drawings = gallery(signal, prompt);
  const warnings = div("stack tight");

  /** The label typed in, or else the digit that has the fewest drawings. */
  function wanted() {
    const have = (/** @type {string} */ label) => drawings.counts().get(label) ?? 0;
    return other.value.trim() || DIGITS.reduce((fewest, digit) => (have(digit) < have(fewest) ? digit : fewest));
  }

  function prompt() {
    asked.textContent = wanted();
    saveButton.textContent = t.saveAs(wanted());
  }

  // The pad is wiped only once the server has the drawing.
  const save = alone(async (/** @type {string} */ label) => {
    const picture = sheet.picture();
    if (!picture) return toast(t.drawFirst);
    const { ids } = await post("drawings", { drawings: [{ label, picture }] });
    if (sheet.picture() === picture) sheet.clear(); // unless a quick hand has already drawn on
    announce(t.saved(label), ids);
  });

  /** @param {File[]} files */
  async function bringIn(files) {
    /** @type {{ids: string[], warnings: string[]}} */
    const added = await upload("drawings/import", files);
    fill(warnings, notices(added.warnings));
    announce(t.imported(added.ids.length), added.ids);
  }

  /** @param {string} message @param {string[]} ids */
  function announce(message, ids) {
    toast(message, { undo: () => post("drawings/delete", { ids }).then(drawings.refresh), key: "added" });
    drawings.refresh();
  }

  onKey((event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const onControl = event.target instanceof Element && event.target.matches("a, button, summary");
    if (DIGITS.includes(event.key)) save(event.key);
    else if (event.key === "Enter" && !onControl) save(wanted());
  }, signal);

  const exports = Object.entries(EXPORTS).map(([form, name]) =>
    button(t.forms[form], () => download("drawings/export", { form }, name)));

  fill(root,
    heading(t.title, t.lead, h("a", { class: "button", href: "#train/drawings" }, t.train)),
    div("sidebar",
      div("card",
        h("p", { class: "draw-prompt", role: "status" }, t.please, " ", asked),
        sheet,
        saveButton,
        h("p", { class: "muted small draw-keys" },
          h("span", {}, h("kbd", {}, "Enter"), " ", t.enter),
          h("span", {}, h("kbd", {}, "0"), "–", h("kbd", {}, "9"), " ", t.digitKeys),
          h("span", {}, h("kbd", {}, "Esc"), " ", t.escape)),
        h("details", {}, h("summary", {}, t.otherLabel), field(t.label, other))),
      div("view",
        drawings,
        card(t.inAndOut,
          fileDrop({ signal, hint: t.drop, onFiles: bringIn, many: true }),
          warnings,
          div("row", exports),
          note(t.formsNote)))));
  prompt();
  await drawings.refresh();
}
