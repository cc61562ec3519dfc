/** Light or dark: the system's choice, until the user makes their own. */

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

function apply() {
  root.dataset.theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
  dispatchEvent(new Event("themechange"));
}

export function followTheme() {
  system.addEventListener("change", apply);
  apply();
}

export function switchTheme() {
  localStorage.setItem("theme", root.dataset.theme === "dark" ? "light" : "dark");
  apply();
}

/**
 * A color of styles/tokens.css, for what CSS cannot reach: a canvas or a chart.
 * @param {string} token such as "ink" or "melon"
 */
export const color = (token) => getComputedStyle(root).getPropertyValue(`--${token}`).trim();
