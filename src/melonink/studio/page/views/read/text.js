/** A reading as text and as CSV, with the user's corrections. */

/**
 * @typedef {object} Digit
 * @property {string | null} label null once the user has said that it is no digit
 * @property {number} confidence
 * @property {boolean} doubtful
 * @property {number[]} box x, y, width and height on the photo
 * @property {string} before the line break, space or sign that comes before it
 * @property {string} seen what the network saw
 * @property {number} line from 1
 * @property {boolean} [corrected]
 * @property {string} [drawing] its id among the user's drawings, once it is kept there
 */

/** The text before each digit that is still one. A removed digit hands on its line break or space.
 * @param {Digit[]} digits @returns {[before: string, digit: Digit][]} */
export function written(digits) {
  /** @type {[string, Digit][]} */
  const parts = [];
  let gap = "";
  for (const digit of digits) {
    gap += digit.before;
    if (digit.label === null) continue;
    const space = !parts.length ? "" : gap.includes("\n") ? "\n" : " ";
    parts.push([gap.replace(/\s(.*\s)?/s, space), digit]);
    gap = "";
  }
  return parts;
}

/** @param {Digit[]} digits */
const asText = (digits) => written(digits).map(([before, { label }]) => before + label).join("");

/** A row for each line and a cell for each number. @param {Digit[]} digits */
export const numbersCsv = (digits) => csv(asText(digits).split("\n").map((line) => line.split(" ")));

/** @param {Digit[]} digits */
export const digitsCsv = (digits) => csv([
  ["line", "label", "confidence", "doubtful", "x", "y", "width", "height"],
  ...written(digits).map(([, digit]) => [digit.line, digit.label, digit.confidence, digit.doubtful, ...digit.box]),
]);

/** @param {unknown[][]} rows */
function csv(rows) {
  const lines = rows.map((row) => `${row.map(String).map(cell).join(",")}\r\n`);
  const mark = lines.some((line) => /\P{ASCII}/u.test(line)) ? "\ufeff" : ""; // by which Excel knows UTF-8
  return new Blob([mark, ...lines], { type: "text/csv" });
}

/** A spreadsheet would work out -5-3, or run a label such as =A1. @param {string} text */
function cell(text) {
  const inert = /^[=+\-@\t\r]/.test(text) && !/^-[\d.,]+$/.test(text) ? `'${text}` : text;
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
