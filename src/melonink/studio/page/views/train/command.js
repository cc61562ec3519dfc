/** A command line to copy. */

import { div, h } from "../../dom.js";
import { note } from "../../widgets/controls.js";
import { copyButton } from "../../widgets/copy.js";

/** @import { Child } from "../../dom.js" */

/** @param {string} caption @param {string} text @param {Child} [action] beside the Copy button */
export function command(caption, text, action) {
  // A line would otherwise break between the dashes of an option and its name.
  const line = h("pre", {}, text.split(/(--[a-z-]+)/).map((part, index) => (index % 2 ? h("span", {}, part) : part)));
  return div("stack tight command", div("row", note(caption), action, copyButton(line, "quiet small")), line);
}
