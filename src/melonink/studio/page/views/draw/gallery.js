/** The saved drawings, a page at a time, with their counts. Chosen ones can be relabelled or deleted. */

import { get, latest, post } from "../../api.js";
import { fill, h } from "../../dom.js";
import { count } from "../../language.js";
import { button, notices } from "../../widgets/controls.js";
import { picture } from "../../widgets/picture.js";
import { empty } from "../../widgets/states.js";
import { toast } from "../../widgets/toast.js";
import { t } from "./strings.js";

/** @typedef {{id: string, label: string, picture: string | null, damage?: string}} Drawing */

export const DIGITS = [..."0123456789"];

/** @param {AbortSignal} signal @param {() => void} onCounts */
export function gallery(signal, onCounts) {
  /** @type {Map<string, number>} */
  let counts = new Map();
  /** @type {Map<string, Drawing>} */
  const chosen = new Map();
  /** @type {string | null} */
  let only = null;
  let page = 0;
  let shown = "";

  const filters = h("div", { class: "draw-counts", role: "group", "aria-label": t.counts });
  const body = h("div", { class: "stack" });
  const newLabel = h("input", { size: 7, required: true, placeholder: t.newLabel, "aria-label": t.newLabel });
  const chosenCount = h("span", { class: "muted small" });
  const tools = h("fieldset", { class: "row" }, newLabel, h("button", {}, t.relabel), button(t.delete, remove));
  const form = h("form", { class: "row spread", onsubmit: relabel }, chosenCount, tools);
  const element = h("section", { class: "card draw-gallery" }, h("h2", {}, t.gallery), filters, body, form);

  const refresh = latest(async () => {
    /** @type {{counts: Record<string, number>, page: number, pages: number, drawings: Drawing[]}} */
    const found = await get("drawings", { label: only, page });
    if (shown === (shown = JSON.stringify([only, found]))) return; // no button changes under a finger
    const focused = element.querySelector(":focus")?.getAttribute("data-key");
    [counts, page] = [new Map(Object.entries(found.counts)), found.page];
    const labels = [...new Set([...DIGITS, ...[...counts.keys()].sort()])];
    fill(filters, filter(null, [...counts.values()].reduce((sum, n) => sum + n, 0)), labels.map((label) => filter(label, counts.get(label) ?? 0)));
    fill(body,
      notices(found.drawings.flatMap(({ damage }) => damage ?? [])),
      found.drawings.length ? h("ul", { class: "tiles" }, found.drawings.map(tile)) : empty(only ? t.noneOf(only) : t.none),
      found.pages > 1 && h("div", { class: "row draw-pages" },
        turn(t.newer, -1, page === 0), t.page(page + 1, found.pages), turn(t.older, 1, page === found.pages - 1)));
    // Every button is new, so whoever works by keyboard is put back where they were.
    [...element.querySelectorAll("button")].find((each) => each.dataset.key === focused)?.focus();
    showChosen();
    onCounts();
  });

  /** @param {string | null} label @param {number} total */
  function filter(label, total) {
    const choose = () => {
      [only, page] = [label, 0];
      return refresh();
    };
    const properties = { "aria-pressed": String(label === only), "data-key": `label:${label}` };
    return button([h("b", {}, label ?? t.all), " ", h("span", {}, count(total))], choose, properties);
  }

  /** @param {string} text @param {number} by @param {boolean} disabled */
  function turn(text, by, disabled) {
    const go = () => {
      page += by;
      return refresh();
    };
    return button(text, go, { class: "small", disabled, "data-key": `page:${by}` });
  }

  /** @param {Drawing} drawing */
  function tile(drawing) {
    const toggle = () => {
      if (!chosen.delete(drawing.id)) chosen.set(drawing.id, drawing);
      control.ariaPressed = String(chosen.has(drawing.id));
      showChosen();
    };
    const properties = { "aria-pressed": String(chosen.has(drawing.id)), "data-key": drawing.id };
    const control = button([picture(drawing.picture, ""), drawing.label], toggle, properties);
    return h("li", {}, control);
  }

  function showChosen() {
    form.hidden = !counts.size;
    tools.disabled = !chosen.size;
    chosenCount.textContent = chosen.size ? t.chosen(chosen.size) : t.chooseSome;
  }

  /** The chosen drawings, which are chosen no longer. */
  function take() {
    const taken = [...chosen.values()];
    chosen.clear();
    shown = "";
    return taken;
  }

  /** @param {SubmitEvent} event */
  async function relabel(event) {
    event.preventDefault();
    const [taken, label] = [take(), newLabel.value.trim()];
    /** @type {{ids: string[]}} a drawing that moves gets a new id */
    const { ids } = await post("drawings/relabel", { drawings: taken.map(({ id }) => ({ id, label })) }).finally(refresh);
    const drawings = ids.map((id, index) => ({ id, label: taken[index].label }));
    toast(t.relabelled(ids.length, label), { undo: () => post("drawings/relabel", { drawings }).finally(refresh), focus: true });
  }

  async function remove() {
    const ids = take().map(({ id }) => id);
    await post("drawings/delete", { ids }).finally(refresh);
    toast(t.deleted(ids.length), { undo: () => post("drawings/restore", { ids }).finally(refresh), focus: true });
  }

  for (const type of ["workspacechange", "reconnect"]) addEventListener(type, refresh, { signal });
  return Object.assign(element, { refresh, counts: () => counts });
}
