/** A command line to copy. */

import { fill, h } from "../dom.js";
import { button } from "./controls.js";
import { t } from "./strings.js";
import { toast } from "./toast.js";

/** @param {string} caption @param {...import("../dom.js").Child} actions beside the Copy button */
export function command(caption, ...actions) {
  const line = h("pre");

  async function copy() {
    getSelection()?.selectAllChildren(line);
    if (!navigator.clipboard) return; // as on a phone that comes in over plain HTTP, where selecting must do
    await navigator.clipboard.writeText(line.innerText);
    toast(t.copied);
  }

  const element = h("div", { class: "stack tight command" },
    h("div", { class: "row" }, h("span", { class: "muted small" }, caption), ...actions, button(t.copy, copy, { class: "quiet small" })),
    line);

  /** @param {string} [text] nothing hides it */
  function show(text = "") {
    // A line would otherwise break between the dashes of an option and its name.
    fill(line, text.split(/(--[a-z-]+)/).map((part, index) => (index % 2 ? h("span", {}, part) : part)));
    element.hidden = !text;
  }
  return Object.assign(element, { show });
}
