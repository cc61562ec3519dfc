/** A small picture with its pixels visible: a digit as the network sees it, or a map of signed values. */

import { h } from "../dom.js";

/**
 * @param {string | null} source a data URL from the server's `png_url`, or its `signed_png_url` if `kind` is "signed"
 * @param {string} [description] none where a caption beside it says the same
 */
export function picture(source, description = "", kind = "") {
  const image = h("img", { src: source, alt: description, draggable: "false" });
  const element = h("span", { class: `picture ${kind}` }, image);
  /** @param {string | null} next */
  const show = (next) => (next ? image.setAttribute("src", next) : image.removeAttribute("src"));
  return Object.assign(element, { show });
}
