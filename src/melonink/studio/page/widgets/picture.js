/** A small picture with its pixels visible: a digit as the network sees it, or a map of signed values. */

import { h } from "../dom.js";

/**
 * @param {string | null} source a data URL from the server's `png_url`, or `signed_png_url` if `signed`
 * @param {string} description "" where a caption beside it says the same
 * @param {{size?: string, signed?: boolean}} [options]
 */
export function picture(source, description, { size, signed = false } = {}) {
  const image = h("img", { src: source, alt: description, draggable: "false" });
  const element = h("span", { class: signed ? "picture signed" : "picture", style: size && { "--size": size } }, image);
  /** @param {string | null} next */
  const show = (next) => (next ? image.setAttribute("src", next) : image.removeAttribute("src"));
  return Object.assign(element, { show });
}
