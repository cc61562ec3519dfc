/** Editing a layer spec such as "conv:16:5 pool relu". Whether it can work is for the server to say. */

/** @typedef {string[]} Word a layer's kind, then its arguments */

/** @param {string} spec @returns {Word[]} */
export const wordsOf = (spec) => (spec.toLowerCase().match(/[^\s,，]+/g) ?? []).map((word) => word.split(/[:：]/));

/** @param {Word[]} words */
export const specOf = (words) => words.map((word) => word.join(":")).join(" ");

/** @param {Word[]} words @param {string} kind */
const last = (words, kind) => words.findLast(([each]) => each === kind);

/** The width of the last dense layer, if there is one. @param {string} spec */
export const hiddenSizeOf = (spec) => last(wordsOf(spec), "dense")?.[1];

/** @param {string} spec @param {number | ""} units */
export function withHiddenSize(spec, units) {
  const words = wordsOf(spec);
  last(words, "dense")?.splice(1, 1, String(units));
  return specOf(words);
}

/** The rate of the last dropout. @param {string} spec */
export const dropoutOf = (spec) => last(wordsOf(spec), "dropout")?.[1] ?? 0;

/** A network that has no dropout gets one before its output layer. @param {string} spec @param {number | ""} rate */
export function withDropout(spec, rate) {
  const words = wordsOf(spec);
  if (rate && !last(words, "dropout")) words.push(["dropout"]);
  last(words, "dropout")?.splice(1, 1, String(rate));
  return specOf(words);
}
