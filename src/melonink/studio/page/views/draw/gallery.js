/** The saved drawings, a page at a time, with their counts. Chosen ones can be relabelled or deleted. */

import { get, watch } from "../../api.js";
import { div, fill, h } from "../../dom.js";
import { count } from "../../language.js";
import { t } from "../../strings/draw.js";
import { button, note, notices } from "../../widgets/controls.js";
import { drawingTools } from "../../widgets/drawings.js";
import { picture } from "../../widgets/picture.js";
import { empty } from "../../widgets/states.js";

/** @typedef {{id: string, label: string, picture: string | null, damage?: string}} Drawing */
/** @typedef {{label: string | null, page: number}} Place */
/** @typedef {Place & {counts: Record<string, number>, pages: number, drawings: Drawing[]}} Page */

export const DIGITS = [..."0123456789"];

/** @param {AbortSignal} signal @param {() => void} onCounts */
export function gallery(signal, onCounts) {
  /** @type {Map<string, number>} */
  let counts = new Map();
  /** @type {Map<string, Drawing>} */
  const chosen = new Map();
  /** @type {Place} */
  let wanted = { label: null, page: 0 };
  const refresh = watch(() => get("drawings", wanted), show, signal);

  const filters = h("div", { class: "draw-counts", role: "group", "aria-label": t.counts });
  const [body, tiles, chosenCount] = [div("stack"), h("ul", { class: "tiles" }), note()];
  const tools = h("fieldset", {}, drawingTools(take, refresh));
  const foot = div("row spread draw-tools", chosenCount, tools);
  const element = h("section", { class: "card draw-gallery" }, h("h2", {}, t.gallery), filters, body, foot);

  /** @param {Page} found */
  function show({ label, page, pages, drawings, ...found }) {
    const focused = element.querySelector(":focus")?.id;
    counts = new Map(Object.entries(found.counts));
    const labels = new Set([null, ...DIGITS, ...[...counts.keys()].sort()]);
    fill(filters, [...labels].map((each) => filter(each, each === label)));
    /** @param {string} text @param {number} to */
    const turn = (text, to) =>
      button(text, () => go({ label, page: to }), { id: text, class: "small", disabled: to < 0 || to >= pages });
    fill(body,
      notices(drawings.flatMap(({ damage }) => damage ?? [])),
      drawings.length ? fill(tiles, drawings.map(tile)) : empty(label ? t.noneOf(label) : t.none),
      pages > 1 && div("row draw-pages", turn(t.newer, page - 1), t.page(page + 1, pages), turn(t.older, page + 1)));
    // Every button is new, so whoever works by keyboard is put back where they were.
    if (focused) document.getElementById(focused)?.focus();
    showChosen();
    onCounts();
  }

  /** @param {Place} place */
  function go(place) {
    wanted = place;
    return refresh();
  }

  /** @param {string | null} label null for all @param {boolean} pressed */
  function filter(label, pressed) {
    const total = label === null ? [...counts.values()].reduce((sum, n) => sum + n, 0) : (counts.get(label) ?? 0);
    const text = [h("b", {}, label ?? t.all), " ", h("span", {}, count(total))];
    return button(text, () => go({ label, page: 0 }), { id: `label:${label ?? ""}`, "aria-pressed": String(pressed) });
  }

  /** @param {Drawing} drawing */
  function tile(drawing) {
    const toggle = () => {
      if (!chosen.delete(drawing.id)) chosen.set(drawing.id, drawing);
      showChosen();
    };
    return h("li", {}, button([picture(drawing.picture), drawing.label], toggle, { id: drawing.id }));
  }

  function showChosen() {
    for (const control of tiles.querySelectorAll("button")) control.ariaPressed = String(chosen.has(control.id));
    foot.hidden = !counts.size;
    tools.disabled = !chosen.size;
    chosenCount.textContent = chosen.size ? t.chosen(chosen.size) : t.chooseSome;
  }

  /** The chosen drawings, which are chosen no longer. */
  function take() {
    const taken = [...chosen.values()];
    chosen.clear();
    showChosen();
    return taken;
  }

  return Object.assign(element, { refresh, counts: () => counts });
}
