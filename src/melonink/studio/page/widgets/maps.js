/** Many small maps of signed values, such as filters or feature maps. They are one picture, ruled by CSS. */

import { h } from "../dom.js";

/** @typedef {{picture: string, columns: number, count: number, total: number}} Sheet from the server's `wire.sheet` */

/** @param {Sheet} sheet @param {string} description */
export function maps({ picture: src, columns, count }, description) {
  const rows = Math.ceil(count / columns);
  const style = `--columns: ${columns}; --rows: ${rows}; --in-last-row: ${count - (rows - 1) * columns}`;
  return h("div", { class: "maps", style }, h("img", { src, alt: description, draggable: "false" }));
}
