/** Taking in files: dropped anywhere on the page, pasted, or chosen with a button. Folders are walked. */

import { div, h } from "../dom.js";
import { t } from "../strings/shared.js";
import { button } from "./controls.js";

/**
 * A view has one of these, since it listens to the whole page.
 * @param {object} settings
 * @param {AbortSignal} settings.signal
 * @param {string} settings.hint
 * @param {(files: File[]) => unknown} settings.onFiles a file from a folder has its path as its name
 * @param {string} [settings.accept]
 * @param {boolean} [settings.many] offer several files and folders
 */
export function fileDrop({ signal, hint, onFiles, accept, many = false }) {
  /** @param {File[] | Promise<File[]>} coming */
  async function take(coming) {
    zone.ariaBusy = "true";
    try {
      const files = await coming;
      if (files.length) await onFiles(files);
    } finally {
      zone.ariaBusy = "false";
    }
  }

  /** @param {string} label @param {Record<string, any>} properties */
  function chooser(label, properties) {
    const input = h("input", { type: "file", hidden: true, ...properties });
    input.onchange = () => {
      take([...(input.files ?? [])].map((file) => named(file, file.webkitRelativePath || file.name)));
      input.value = "";
    };
    return [button(label, () => input.click(), { class: "small" }), input];
  }

  const zone = div("drop",
    h("p", {}, hint),
    chooser(many ? t.chooseFiles : t.chooseFile, { accept, multiple: many }),
    many && chooser(t.chooseFolder, { webkitdirectory: true }));

  addEventListener("dragover", () => zone.classList.add("over"), { signal });
  addEventListener("dragleave", () => zone.classList.remove("over"), { signal });
  addEventListener("drop", ({ dataTransfer }) => {
    zone.classList.remove("over");
    if (dataTransfer) take(dropped(dataTransfer));
  }, { signal });
  document.addEventListener("paste", ({ clipboardData }) => take([...(clipboardData?.files ?? [])]), { signal });
  return zone;
}

/** @param {File} file @param {string} name */
const named = (file, name) => new File([file], name, { type: file.type });

/** @param {DataTransfer} transfer */
async function dropped(transfer) {
  const found = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? walk(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}

/** @param {FileSystemEntry} entry @returns {Promise<File[]>} */
async function walk(entry) {
  if (entry.isFile) {
    const file = await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle));
    return [named(file, entry.fullPath.slice(1))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    // A reader hands over a hundred entries at a time.
    const batch = await new Promise((...settle) => reader.readEntries(...settle));
    if (!batch.length) return (await Promise.all(found)).flat();
    found.push(...batch.map(walk));
  }
}
