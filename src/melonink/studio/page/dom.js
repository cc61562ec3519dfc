/** Building elements. Children are nodes or text, never markup, so a label or a file name cannot become HTML. */

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[]} Child */

/**
 * An element. `on…` properties are listeners, and the rest are attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [properties] false, null and undefined leave an attribute out
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export const h = (tag, properties = {}, ...children) => configure(document.createElement(tag), properties, children);

/** @param {string} classes @param {...Child} children */
export const div = (classes, ...children) => h("div", { class: classes }, ...children);

/** @param {string} namespace */
const builder = (namespace) =>
  /** @param {string} tag @param {Record<string, any>} [properties] @param {...Child} children */
  (tag, properties = {}, ...children) => configure(document.createElementNS(namespace, tag), properties, children);

/** Like `h`, for SVG and for MathML. */
export const svg = builder("http://www.w3.org/2000/svg");
export const mathml = builder("http://www.w3.org/1998/Math/MathML");

/** @template {Element} Made @param {Made} element @param {Record<string, any>} properties @param {Child[]} children */
function configure(element, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replace what an element holds. @template {Element} Parent @param {Parent} parent @param {...Child} children */
export function fill(parent, ...children) {
  const present = children.flat().filter((child) => child !== false && child != null);
  parent.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
  return parent;
}

/** `fill` once the new pictures are ready, so that nothing flickers.
 * @param {Element} parent @param {...Child} children */
export async function swap(parent, ...children) {
  const ready = h("div", {}, ...children);
  await Promise.all([...ready.querySelectorAll("img")].map((image) => image.decode()));
  fill(parent, [...ready.childNodes]);
}

/** Load a style sheet or a script. @param {"link" | "script"} tag @param {Record<string, any>} properties */
export const include = (tag, properties) =>
  new Promise((onload, onerror) => document.head.append(h(tag, { ...properties, onload, onerror })));

/**
 * Draw what CSS cannot reach, such as a canvas, again whenever its size or the theme changes.
 * @param {Element} element @param {() => unknown} draw @param {AbortSignal} signal
 */
export function keepDrawn(element, draw, signal) {
  const resizes = new ResizeObserver(() => requestAnimationFrame(draw)); // drawing may change the size again
  resizes.observe(element);
  addEventListener("themechange", draw, { signal });
  signal.addEventListener("abort", () => resizes.disconnect());
}

/**
 * Listen for keys pressed anywhere but in a field that takes typing.
 * @param {(event: KeyboardEvent) => void} listener
 * @param {AbortSignal} signal
 */
export function onKey(listener, signal) {
  const typing = "input:not([type=radio], [type=checkbox]), select, textarea";
  const filtered = (/** @type {KeyboardEvent} */ event) => {
    if (!(event.target instanceof Element && event.target.matches(typing))) listener(event);
  };
  document.addEventListener("keydown", filtered, { signal });
}

/**
 * Put a value into a field, unless the user is typing in it.
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {string | number} value
 */
export function showValue(control, value) {
  if (control !== document.activeElement) control.value = String(value);
}

/**
 * An object that outlives a reload of this tab: setting one of its properties stores it.
 * @template {object} State
 * @param {string} key
 * @param {State} initial
 * @returns {State}
 */
export function remembered(key, initial) {
  return new Proxy({ ...initial, ...JSON.parse(sessionStorage.getItem(key) ?? "{}") }, {
    set(state, name, value) {
      state[name] = value;
      sessionStorage.setItem(key, JSON.stringify(state));
      return true;
    },
  });
}
