/** English or Chinese: the browser's choice, until the user makes their own. */

import sentences from "./strings/sentences.js";

const preferred = navigator.languages.find((tag) => /^(en|zh)/.test(tag)) ?? "en";

/** @type {"en" | "zh"} */
export const language = (localStorage.getItem("language") ?? preferred).startsWith("zh") ? "zh" : "en";

/** The table of the current language. @template Table @param {Table} en @param {Table} zh */
export const translated = (en, zh) => (language === "zh" ? zh : en);

/** A sentence from the server, in the current language. @param {string} sentence */
export function inOwnWords(sentence) {
  const known = language === "zh" && sentences.find(([words]) => words.test(sentence));
  if (!known) return sentence;
  const [words, chinese] = known;
  const parts = [sentence, ...(sentence.match(words) ?? []).slice(1)];
  return chinese.replace(/\$(\d)/g, (_, number) => parts[number]);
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
