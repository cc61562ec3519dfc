/** What a panel shows when it has no content. Each state says what to do next. */

import { ApiError } from "../api.js";
import { div, fill, h } from "../dom.js";
import { t } from "../strings/shared.js";
import { button } from "./controls.js";

/** @import { Child } from "../dom.js" */

/** @param {string} message @param {...Child} actions */
export const empty = (message, ...actions) => div("state empty", h("p", {}, message), ...actions);

export const loading = (message = t.loading) =>
  h("div", { class: "state loading", role: "status" }, h("p", {}, message));

/** @param {string} message @param {() => unknown} retry */
export const failed = (message, retry) =>
  h("div", { class: "state failed", role: "alert" }, h("p", {}, message), button(t.retry, retry));

/**
 * Fill a panel with what `make` builds, showing the wait and any refusal in its place. The last call wins.
 * @param {HTMLElement} panel @param {() => Promise<Child>} make @param {string} [message]
 */
export async function load(panel, make, message) {
  const waiting = loading(message);
  fill(panel, waiting);
  const content = await make().catch((error) => {
    if (!(error instanceof ApiError)) throw error;
    return failed(error.message, () => load(panel, make, message));
  });
  if (waiting.parentNode === panel) fill(panel, content);
}
