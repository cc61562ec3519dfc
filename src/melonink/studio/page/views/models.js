/** Models: every model file, to try, rename, download, import and delete. */

import { download, get, post, upload, watch } from "../api.js";
import { div, fill, h } from "../dom.js";
import { count, language, percent } from "../language.js";
import { t } from "../strings/models.js";
import { button, card, form, heading, note, notices } from "../widgets/controls.js";
import { fileDrop } from "../widgets/drop.js";
import { chooseModel, modelName } from "../widgets/model-picker.js";
import { empty } from "../widgets/states.js";
import { toast } from "../widgets/toast.js";

/** @import { ModelSummary } from "../widgets/model-picker.js" */

const dates = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function mount(root, signal) {
  const [mine, bundled] = [div("stack"), h("ul", { class: "models-list" })];
  const refresh = watch(() => get("models"), show, signal);

  /** @param {{models: ModelSummary[], damaged: string[], folder: string}} found */
  function show({ models, damaged, folder }) {
    const saved = models.filter((model) => !model.bundled).map((model) => entry(model, refresh));
    fill(bundled, models.filter((model) => model.bundled).map((model) => entry(model, refresh)));
    fill(mine,
      notices(damaged),
      saved.length
        ? h("ul", { class: "models-list" }, saved)
        : empty(t.none, h("a", { class: "button primary", href: "#train" }, t.trainOne)),
      note(t.folder, " ", h("code", {}, folder)));
  }

  /** @param {File[]} files */
  async function bringIn(files) {
    const { ids } = await upload("models/import", files);
    toast(t.imported(ids.join(", ")));
    await refresh();
  }

  const drop = fileDrop({ signal, hint: t.drop, accept: ".safetensors", onFiles: bringIn });
  fill(root, heading(t.title, t.lead), card(t.mine, drop, mine), card(t.bundled, bundled));
  await refresh();
}

/** @param {ModelSummary} model @param {() => unknown} refresh */
function entry(model, refresh) {
  const { id } = model;
  const title = h("h3", {}, modelName(id));
  const facts = [
    t.parameters(count(model.parameters)),
    t.classes(model.classes.length),
    model.epochs > 0 && t.epochs(model.epochs),
    model.accuracy !== null && t.accuracy(percent(model.accuracy, 2)),
    !model.bundled && dates.format(1000 * model.modified),
  ];

  /** @param {string} from @param {string} name */
  const rename = (from, name) => post("models/rename", { id: from, name }).finally(refresh);

  function edit() {
    const name = h("input", { value: id, required: true, "aria-label": t.newName });
    const cancel = () => {
      editor.replaceWith(title);
      renaming.focus();
    };
    async function save() {
      if (name.value === id) return cancel();
      const renamed = await rename(id, name.value);
      toast(t.renamed(renamed.id), { undo: () => rename(renamed.id, id), focus: true });
    }
    const editor = form(save, name, h("button", { class: "primary" }, t.save), button(t.cancel, cancel));
    title.replaceWith(editor);
    name.select();
  }

  async function remove() {
    await post("models/delete", { id }).finally(refresh);
    toast(t.deleted(id), { undo: () => post("models/restore", { id }).finally(refresh), focus: true });
  }

  const quiet = { class: "quiet small" };
  const renaming = button(t.rename, edit, quiet);
  return h("li", {},
    div("stack tight",
      title,
      h("code", {}, model.layers || t.noHiddenLayer),
      h("p", { class: "muted small row models-facts" }, facts.map((fact) => fact && h("span", {}, fact)))),
    h("div", { class: "row", role: "group", "aria-label": modelName(id) },
      h("a", { class: "button small", href: "#recognize", onclick: () => chooseModel(id) }, t.tryIt),
      button(t.download, () => download("models/file", { id }, `${id.replace("bundled:", "")}.safetensors`), quiet),
      !model.bundled && [renaming, button(t.delete, remove, quiet)]));
}
