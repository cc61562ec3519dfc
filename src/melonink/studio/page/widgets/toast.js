/** A passing message at the foot of the page, which may offer to undo what it reports. */

import { h } from "../dom.js";
import { t } from "../strings/shared.js";
import { button } from "./controls.js";

const MOST_AT_ONCE = 3;

/**
 * @param {string} message
 * @param {object} [options]
 * @param {() => unknown} [options.undo]
 * @param {boolean} [options.bad]
 * @param {boolean} [options.focus] for an action that removed its own button: Undo is then one key away
 * @param {string} [options.key] it replaces a toast of the same key
 */
export function toast(message, { undo, bad = false, focus = false, key = undo ? undefined : message } = {}) {
  const shelf = /** @type {HTMLElement} */ (document.querySelector(".toasts"));
  const close = () => {
    if (element.matches(":focus-within")) document.querySelector("main")?.focus({ preventScroll: true });
    element.remove();
  };
  const undoAndClose = async () => {
    await undo?.();
    close();
  };
  const element = h("div", { class: bad ? "toast bad" : "toast", "data-key": key },
    h("span", {}, message),
    undo && button(t.undo, undoAndClose, { class: "quiet" }),
    button("×", close, { class: "quiet", "aria-label": t.dismiss }));

  for (const other of [...shelf.children]) if (other.getAttribute("data-key") === key) other.remove();
  shelf.append(element);
  if (focus) element.querySelector("button")?.focus();
  if (shelf.children.length > MOST_AT_ONCE) shelf.firstElementChild?.remove();

  const lifetime = undo || bad ? 12_000 : 4000;
  const expire = () => (element.matches(":hover, :has(:focus-visible)") ? setTimeout(expire, 1000) : close());
  setTimeout(expire, lifetime);
}
