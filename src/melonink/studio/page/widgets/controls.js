/** The small parts that views are built from. */

import { h } from "../dom.js";
import { inOwnWords } from "../language.js";

/** @import { Child } from "../dom.js" */

/** A view's title and first sentence, with controls at its right.
 * @param {string} title @param {string} lead @param {...Child} controls */
export const heading = (title, lead, ...controls) =>
  h("div", { class: "heading" }, h("div", {}, h("h1", {}, title), h("p", {}, lead)), ...controls);

/** @param {string} title @param {...Child} children */
export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), ...children);

/**
 * A button that ignores presses while its action is still running.
 * @param {Child} label @param {() => unknown} action @param {Record<string, any>} [properties]
 */
export function button(label, action, properties = {}) {
  let busy = false;
  async function onclick() {
    if (busy) return;
    busy = true;
    try {
      await action();
    } finally {
      busy = false;
    }
  }
  return h("button", { type: "button", onclick, ...properties }, label);
}

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/** @param {Child} label @param {boolean} checked @param {(checked: boolean) => void} onChange */
export function checkbox(label, checked, onChange) {
  const input = h("input", { type: "checkbox", checked, onchange: () => onChange(input.checked) });
  const set = (/** @type {boolean} */ on) => (input.checked = on);
  return Object.assign(h("label", { class: "check" }, input, label), { set });
}

/** @typedef {[value: string, text: string][]} Choices */

/** @param {Choices} choices @param {string} chosen */
export const options = (choices, chosen) =>
  choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text));

/** @param {Choices} choices @param {string} chosen @param {(value: string) => void} onChange */
export function select(choices, chosen, onChange) {
  const element = h("select", { onchange: () => onChange(element.value) }, options(choices, chosen));
  return element;
}

/**
 * A few choices side by side. They are radio buttons, so the arrow keys work.
 * @param {string} label @param {Choices} choices @param {string} chosen @param {(value: string) => void} onChange
 */
export function segmented(label, choices, chosen, onChange) {
  const radios = choices.map(([value]) =>
    h("input", { type: "radio", name: label, value, checked: value === chosen, onchange: () => onChange(value) }));
  const element = h("div", { class: "segmented", role: "radiogroup", "aria-label": label },
    choices.map(([, text], index) => h("label", {}, radios[index], text)));
  const set = (/** @type {string} */ value) => radios.forEach((radio) => (radio.checked = radio.value === value));
  return Object.assign(element, { set });
}

/** The server's warnings. @param {string[]} sentences */
export const notices = (sentences) => sentences.map((sentence) => h("p", { class: "notice warning" }, inOwnWords(sentence)));

/** A frame in which something wide scrolls sideways, by keyboard too. @param {string} label @param {Child} content */
export const scrolling = (label, content) =>
  h("div", { class: "scroll", role: "group", tabindex: 0, "aria-label": label }, content);
