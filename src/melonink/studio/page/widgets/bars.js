/** One bar for each class. The rows stay in place between answers, which come with every move of the pen. */

import { fill, h } from "../dom.js";
import { percent } from "../language.js";
import { t } from "../strings/shared.js";

export function bars(label = t.probabilities) {
  const element = h("ul", { class: "bars", "aria-label": label });
  /** @type {ReturnType<typeof row>[]} */
  let rows = [];

  /**
   * @param {string[]} classes
   * @param {number[] | null} shares from 0 to 1, or null for empty bars
   * @param {string[]} [figures] for what is no probability: shown in place of percentages, and no bar stands out
   */
  function show(classes, shares, figures) {
    if (rows.length !== classes.length) {
      rows = classes.map(row);
      fill(element, rows.map(({ item }) => item));
    }
    const best = shares && !figures ? shares.indexOf(Math.max(...shares)) : -1;
    rows.forEach(({ item, name, bar, figure }, index) => {
      item.classList.toggle("best", index === best);
      name.textContent = classes[index];
      bar.style.translate = percent(Math.min(0, (shares?.[index] ?? 0) - 1)); // unlike a width, it needs no layout
      figure.textContent = figures?.[index] ?? (shares ? percent(shares[index]) : "–");
    });
  }

  return Object.assign(element, { show });
}

function row() {
  const [name, bar, figure] = [h("span"), h("i"), h("span")];
  return { item: h("li", {}, name, h("span", { class: "bar" }, bar), figure), name, bar, figure };
}
