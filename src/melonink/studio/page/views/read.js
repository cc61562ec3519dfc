/** Read: the numbers on a photo or on the wide pad, with boxes to check and correct. */

import { post, upload } from "../api.js";
import { div, fill, h } from "../dom.js";
import { t } from "../strings/read.js";
import { heading, segmented } from "../widgets/controls.js";
import { fileDrop } from "../widgets/drop.js";
import { modelPicker } from "../widgets/model-picker.js";
import { pad } from "../widgets/pad.js";
import { empty, load } from "../widgets/states.js";
import { cameraButton } from "./read/camera.js";
import { readingPanel } from "./read/reading.js";

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function mount(root, signal) {
  /** @type {File[]} */
  let files = [];
  const picker = await modelPicker({ signal, onChange: () => Promise.all([readFiles(files), readPad()]) });

  /** @param {HTMLElement} panel @param {(model: string) => Promise<any>} ask */
  function show(panel, ask) {
    const { id, classes } = picker.current();
    return load(panel, async () => readingPanel(await ask(id), classes), t.reading);
  }

  /** @param {File[]} given */
  async function readFiles(given) {
    files = given;
    if (files.length) await show(fromPhoto, (model) => upload("read/file", given, { model }));
  }

  async function readPad() {
    const picture = sheet.picture();
    if (picture) await show(fromPad, (model) => post("read", { model, picture }));
    else fill(fromPad);
  }

  /** @param {File[]} given */
  function onFiles(given) {
    sources.querySelector("input")?.click(); // a picture may be dropped while the pad shows
    return readFiles(given);
  }

  /** Each source keeps its own reading, so that a look at the other loses no correction. @param {string} source */
  function choose(source) {
    sessionStorage.setItem("read-source", source);
    drop.hidden = fromPhoto.hidden = source !== "photo";
    sheet.hidden = fromPad.hidden = source !== "pad";
  }

  const source = sessionStorage.getItem("read-source") ?? "photo";
  const sources = segmented(t.source, [["photo", t.photo], ["pad", t.pad]], source, choose);
  const drop = fileDrop({ signal, hint: t.drop, onFiles, accept: "image/*,.heic" });
  const sheet = pad({ signal, key: "number", wide: true, onChange: (finished) => finished && readPad() });
  const [fromPhoto, fromPad] = [h("div", {}, empty(t.advice)), h("div")];
  drop.append(cameraButton(onFiles, signal));

  fill(root, heading(t.title, t.lead, picker), div("card read-source", sources, drop, sheet), fromPhoto, fromPad);
  choose(source);
  readPad();
}
