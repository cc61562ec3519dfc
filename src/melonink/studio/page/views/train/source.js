/** What to train on, with a look at it before any time is spent. */

import { post, upload } from "../../api.js";
import { div, fill, h, remembered } from "../../dom.js";
import { count } from "../../language.js";
import { t } from "../../strings/train.js";
import { field, note, notices, segmented } from "../../widgets/controls.js";
import { fileDrop } from "../../widgets/drop.js";
import { picture } from "../../widgets/picture.js";

/** @typedef {{count: number, classes: number, samples: string[], warnings: string[], preset: string}} Found */

/** @type {Record<string, string[]>} */
const NAMED = { mnist: ["mnist"], drawings: ["drawings"], both: ["mnist", "drawings"] };

/** The Draw view leads here as #train/drawings. @param {AbortSignal} signal @param {(found?: Found) => void} onFound */
export function dataSource(signal, onFound) {
  const state = remembered("train-data", { kind: "mnist", path: "" });
  if (location.hash === "#train/drawings") {
    state.kind = "drawings";
    history.replaceState(null, "", "#train");
  }
  /** @type {Found | undefined} */
  let found;
  let looking = Promise.resolve();
  const data = () => NAMED[state.kind] ?? [state.path];

  const kinds = segmented(t.data, Object.entries(t.sources), state.kind, (kind) => use(kind));
  const path = h("input", { spellcheck: "false", placeholder: t.pathExample, onchange: () => use("path", path.value) });
  /** @param {File[]} files */
  const onFiles = async (files) => use("path", (await upload("setup/files", files)).path);
  const own = div("stack tight", field(t.path, path), fileDrop({ signal, hint: t.drop, onFiles, many: true }));
  const summary = h("div", { class: "stack tight train-summary", role: "status" });

  /** @param {string} kind */
  function use(kind, typed = state.path) {
    Object.assign(state, { kind, path: typed });
    kinds.set(kind);
    path.value = typed;
    own.hidden = kind !== "path";
    looking = look();
  }

  async function look() {
    const asked = data();
    if (!asked[0]) return void fill(summary);
    const waiting = note(t.looking);
    fill(summary, waiting);
    /** @type {Found | Error} */
    const answer = await post("setup/data", { sources: asked }).catch((error) => error);
    if (waiting.parentNode !== summary) return; // other data was chosen meanwhile
    found = answer instanceof Error ? undefined : answer;
    fill(summary, answer instanceof Error ? h("p", { class: "notice warning" }, answer.message) : described(answer));
    onFound(found);
  }

  /** The data as routes take it, once the preset that suits it is known. */
  async function chosen() {
    await looking;
    return data();
  }

  /** @param {string[]} other */
  function adopt(other) {
    const kind = Object.keys(NAMED).find((name) => String(NAMED[name]) === String(other));
    use(kind ?? "path", kind ? state.path : other[0]);
  }

  use(state.kind);
  addEventListener("reconnect", () => use(state.kind), { signal });
  const element = div("stack tight", div("field", h("span", {}, t.data), kinds), own, summary);
  return Object.assign(element, { chosen, adopt, found: () => found });
}

/** @param {Found} found */
const described = (found) => [
  div("train-samples", found.samples.map((sample) => picture(sample))),
  note(t.found(count(found.count), found.classes)),
  ...notices(found.warnings),
];
