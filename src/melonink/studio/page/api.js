/** Calls to the server. Paths are relative to /api/, and every failure is one sentence for the user. */

import { inOwnWords } from "./language.js";
import { t } from "./strings/shared.js";

export class ApiError extends Error {}

/** The server did not answer at all. The banner says so; the call can be made again on "reconnect". */
export class OfflineError extends ApiError {}

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/** @param {string} path @param {Query} [query] */
function url(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return `/api/${path}${search && "?"}${search}`;
}

/** @param {string} address @param {RequestInit} [options] */
async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new OfflineError(t.unreachable);
  });
  if (!response.ok) throw new ApiError(inOwnWords((await response.json()).error));
  return response;
}

/** @param {string} path @param {Query} [query] @returns {Promise<any>} */
export const get = async (path, query) => (await request(url(path, query))).json();

/** @param {string} path @param {object} [body] @returns {Promise<any>} */
export async function post(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await request(url(path), { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/**
 * Send files as one form. A file from a folder has its path as its name.
 * @param {string} path @param {File[]} files @param {Query} [query] @returns {Promise<any>}
 */
export async function upload(path, files, query) {
  const body = new FormData();
  for (const file of files) body.append("files", file);
  return (await request(url(path, query), { method: "POST", body })).json();
}

/** Hand the user a file. @param {Blob} content @param {string} name */
export function save(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Save what a GET answers. Unlike a plain link, a refusal becomes a message.
 * @param {string} path @param {Query} query @param {string} name */
export const download = async (path, query, name) => save(await (await request(url(path, query))).blob(), name);

/**
 * Hear server-sent events until the signal aborts or the returned source is closed.
 * @param {string} path @param {Query} query @param {(event: any) => void} listener @param {AbortSignal} signal
 */
export function listen(path, query, listener, signal) {
  const source = new EventSource(url(path, query));
  source.onmessage = (message) => listener(JSON.parse(message.data));
  signal.addEventListener("abort", () => source.close());
  return source;
}

/**
 * Wrap a task so that calls made while it runs collapse into one more run.
 * A fast pen then never builds a queue, and the last answer is always for the last stroke.
 * @param {() => Promise<unknown>} task
 */
export function latest(task) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await task().catch((error) => {
        if (!(error instanceof OfflineError)) reportError(error);
      });
    }
    running = false;
  };
}

/**
 * Keep a panel in step with the workspace, whoever changes it, and return a function that asks again.
 * `show` hears only of an answer that differs, so nothing is replaced under a finger or a cursor.
 * @template Answer
 * @param {() => Promise<Answer>} ask @param {(answer: Answer) => unknown} show @param {AbortSignal} signal
 */
export function watch(ask, show, signal) {
  let shown = "";
  const refresh = latest(async () => {
    const answer = await ask();
    if (JSON.stringify(answer) === shown) return;
    shown = JSON.stringify(answer);
    await show(answer);
  });
  for (const type of ["workspacechange", "reconnect"]) addEventListener(type, refresh, { signal });
  return refresh;
}
