/** The frame around the views: navigation, the two switches, and the place where failures surface. */

import { ApiError } from "./api.js";
import { connectionBanner } from "./connection.js";
import { div, fill, h, include } from "./dom.js";
import { language, switchLanguage } from "./language.js";
import { t } from "./strings/shared.js";
import { followTheme, switchTheme } from "./theme.js";
import { button } from "./widgets/controls.js";
import { failed } from "./widgets/states.js";
import { toast } from "./widgets/toast.js";

/** A view is views/<name>.js, which exports `mount(root, signal)`, and views/<name>.css. */
const VIEWS = /** @type {const} */ ([
  "recognize", "draw", "train", "explain", "lessons", "read", "diagnose", "models",
]);

const main = h("main", { tabindex: -1 });
const links = VIEWS.map((name) => h("a", { href: `#${name}` }, t.views[name]));
let visit = new AbortController();

async function show() {
  const name = VIEWS.find((view) => location.hash.split("/")[0] === `#${view}`) ?? VIEWS[0];
  visit.abort();
  const { signal } = (visit = new AbortController());
  links.forEach((link, index) => (link.ariaCurrent = VIEWS[index] === name ? "page" : null));
  document.title = `${t.views[name]} · melonink`;
  const root = h("div", { class: `view ${name}-view` });
  try {
    const [view] = await Promise.all([import(`./views/${name}.js`), stylesheet(`views/${name}.css`)]);
    if (signal.aborted) return;
    fill(main, root);
    await view.mount(root, signal);
    root.dataset.ready = name;
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof ApiError)) console.error(error);
    // A browser remembers a module that failed to load, so only a reload tries it again.
    fill(main, failed(error instanceof ApiError ? error.message : t.viewFailed, () => location.reload()));
    addEventListener("reconnect", () => location.reload(), { signal });
  }
}

/** @param {string} href */
function stylesheet(href) {
  if (document.querySelector(`link[href="${href}"]`)) return;
  return include("link", { rel: "stylesheet", href });
}

/** Views let a refused call go uncaught; its sentence is shown here. @param {Event} event @param {unknown} error */
function surface(event, error) {
  if (!(error instanceof ApiError)) return;
  event.preventDefault();
  toast(error.message, { bad: true });
}

document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
followTheme();
fill(
  document.body,
  connectionBanner(),
  h("header", { class: "top" },
    button(t.skip, () => main.focus(), { class: "skip" }),
    h("a", { class: "brand", href: "#recognize" },
      h("img", { src: "melon.svg", alt: "" }),
      h("span", {}, h("em", {}, "melon"), "ink")),
    h("nav", { "aria-label": t.navigation }, links),
    div("switches",
      button(t.otherLanguage, switchLanguage, { class: "quiet", lang: language === "zh" ? "en" : "zh-CN" }),
      button("◐", switchTheme, { class: "quiet", "aria-label": t.switchTheme, title: t.switchTheme }))),
  main,
  h("div", { class: "toasts", role: "status" }),
);
addEventListener("unhandledrejection", (event) => surface(event, event.reason));
addEventListener("error", (event) => surface(event, event.error));
addEventListener("hashchange", show);
// A file dropped beside a drop zone must not make the browser leave the studio to show it.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
show();
