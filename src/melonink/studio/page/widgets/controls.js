/** The small parts that views are built from. */

import { div, fill, h } from "../dom.js";
import { inOwnWords } from "../language.js";

/** @import { Child } from "../dom.js" */

/** A view's title and first sentence, with controls at its right.
 * @param {string} title @param {string} lead @param {...Child} controls */
export const heading = (title, lead, ...controls) =>
  div("heading", h("div", {}, h("h1", {}, title), h("p", {}, lead)), ...controls);

/** A remark in small type. @param {...Child} children */
export const note = (...children) => h("p", { class: "muted small" }, ...children);

/** @param {string} title @param {...Child} children */
export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), ...children);

/**
 * Wrap an action so that it ignores calls while it is still running, as on a double click.
 * @template {unknown[]} Given @param {(...given: Given) => unknown} action
 */
export function alone(action) {
  let busy = false;
  return async (/** @type {Given} */ ...given) => {
    if (busy) return;
    busy = true;
    try {
      await action(...given);
    } finally {
      busy = false;
    }
  };
}

/** @param {Child} label @param {() => unknown} action @param {Record<string, any>} [properties] */
export const button = (label, action, properties = {}) =>
  h("button", { type: "button", onclick: alone(() => action()), ...properties }, label);

/** Fields in a row, which Enter submits. @param {() => unknown} action @param {...Child} children */
export function form(action, ...children) {
  const submit = alone(action);
  const element = h("form", { class: "row" }, ...children);
  element.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return element;
}

/** @param {Child} label @param {HTMLElement} control */
export const field = (label, control, kind = "") =>
  h("label", { class: `field ${kind}` }, h("span", {}, label), control);

/** @param {Child} label @param {boolean} checked @param {(checked: boolean) => void} onChange */
export function checkbox(label, checked, onChange) {
  const input = h("input", { type: "checkbox", checked, onchange: () => onChange(input.checked) });
  const set = (/** @type {boolean} */ on) => (input.checked = on);
  return Object.assign(h("label", { class: "check" }, input, label), { set });
}

/** @typedef {[value: string, text: string][]} Choices */

/** @param {Choices} choices @param {(value: string) => void} [onChange] */
export function select(choices, onChange) {
  const element = h("select", { onchange: () => onChange?.(element.value) });
  let offered = "";

  /** New options close an open menu, so the same ones are left as they are. @param {Choices} others */
  function offer(others) {
    if (offered !== String(others)) fill(element, others.map(([value, text]) => h("option", { value }, text)));
    offered = String(others);
  }

  offer(choices);
  return Object.assign(element, { offer });
}

/**
 * A few choices side by side. They are radio buttons, so the arrow keys work.
 * @param {string} label @param {Choices} choices @param {string} chosen @param {(value: string) => void} onChange
 */
export function segmented(label, choices, chosen, onChange) {
  const name = String(Math.random()); // a page may hold two groups with one label
  const radios = choices.map(([value]) =>
    h("input", { type: "radio", name, value, checked: value === chosen, onchange: () => onChange(value) }));
  const element = h("div", { class: "segmented", role: "radiogroup", "aria-label": label },
    choices.map(([, text], index) => h("label", {}, radios[index], text)));
  const set = (/** @type {string} */ value) => radios.forEach((radio) => (radio.checked = radio.value === value));
  return Object.assign(element, { set });
}

/** The server's warnings. @param {string[]} sentences */
export const notices = (sentences, kind = "warning") =>
  sentences.map((sentence) => h("p", { class: `notice ${kind}` }, inOwnWords(sentence)));
