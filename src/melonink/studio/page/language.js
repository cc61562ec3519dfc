/** English or Chinese: the browser's choice, until the user makes their own. */

import sentences from "./strings/zh/sentences.js";

const preferred = navigator.languages.find((tag) => /^(en|zh)/.test(tag)) ?? "en";

/** @type {"en" | "zh"} */
export const language = (localStorage.getItem("language") ?? preferred).startsWith("zh") ? "zh" : "en";

/**
 * The table of the current language. The type checker holds the two tables to the same keys.
 * @template Table
 * @param {Table} en
 * @param {NoInfer<Table>} zh
 * @returns {Table}
 */
export const translated = (en, zh) => (language === "zh" ? zh : en);

/** A sentence from the server in the current language, where the page knows it. @param {string} sentence */
export function inOwnWords(sentence) {
  const known = language === "zh" && sentences.find(([english]) => english.test(sentence));
  return known ? sentence.replace(...known) : sentence;
}

/** Drawings and runs outlive a reload, so that is all a switch needs. */
export function switchLanguage() {
  localStorage.setItem("language", language === "zh" ? "en" : "zh");
  location.reload();
}

/** @param {number} share from 0 to 1 */
export const percent = (share, decimals = 1) => `${(100 * share).toFixed(decimals)}%`;

/** @param {number} value */
export const count = (value) => value.toLocaleString(language);
