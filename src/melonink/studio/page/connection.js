/** A heartbeat: it notices a server that went away, and a workspace that another tab or program changed. */

import { ApiError, OfflineError, get } from "./api.js";
import { h } from "./dom.js";
import { t } from "./strings/shared.js";

const BEAT_MS = 1500;

/** The banner. It also sends "reconnect" and "workspacechange" to the window, for views to hear. */
export function connectionBanner() {
  const banner = h("div", { class: "offline", role: "alert" });
  /** @type {string | undefined} */
  let revision;

  async function beat() {
    try {
      const status = await get("status");
      if (banner.textContent) dispatchEvent(new Event("reconnect"));
      if (revision && revision !== status.revision) dispatchEvent(new Event("workspacechange"));
      revision = status.revision;
      banner.textContent = "";
    } catch (error) {
      const refused = error instanceof ApiError && !(error instanceof OfflineError);
      const message = refused ? t.lockedOut : t.offline;
      if (banner.textContent !== message) banner.textContent = message;
    }
    setTimeout(beat, BEAT_MS);
  }

  beat();
  return banner;
}
