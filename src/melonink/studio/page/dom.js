/** Building elements. Children are nodes or text, never markup, so a label or a file name cannot become HTML. */

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[]} Child */

/**
 * An element. `on…` properties are listeners, `style` is an object, and the rest are attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [properties] false, null and undefined leave an attribute out
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export const h = (tag, properties = {}, ...children) => configure(document.createElement(tag), properties, ...children);

/**
 * What `h` does to a new element, for those of SVG and MathML too.
 * @template {Element} Made
 * @param {Made} element
 * @param {Record<string, any>} [properties]
 * @param {...Child} children
 */
export function configure(element, properties = {}, ...children) {
  for (const [name, value] of Object.entries(properties)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style" && element instanceof HTMLElement) for (const key in value) element.style.setProperty(key, value[key]);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/**
 * Replace what an element holds.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const present = children.flat().filter((child) => child !== false && child != null);
  parent.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
  return parent;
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
