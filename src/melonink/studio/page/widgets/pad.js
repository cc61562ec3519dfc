/** The pad, for mouse, touch and stylus. Its drawing outlives a reload and a server that goes away. */

import { div, h, keepDrawn, onKey } from "../dom.js";
import { t } from "../strings/shared.js";
import { color } from "../theme.js";
import { button, segmented } from "./controls.js";
import { GRID, paintGrid, paintPen } from "./strokes.js";

/** @import { Point, Stroke } from "./strokes.js" */

/** The height of the picture that the server gets: ample for 28×28, and quick to normalize on every move. */
const [SENT_HEIGHT, WIDE_SENT_HEIGHT] = [96, 168];
const ERASING_BUTTONS = 2 | 32; // the right button, and the back of a stylus

/**
 * @param {object} settings
 * @param {AbortSignal} settings.signal
 * @param {string} settings.key where this tab keeps the drawing; pads with one key show the same drawing
 * @param {(finished: boolean) => void} [settings.onChange] on every move; `finished` once the pen is up
 * @param {boolean} [settings.wide] room for a long number
 */
export function pad({ signal, key, onChange = () => {}, wide = false }) {
  /** @type {Stroke[]} */
  let strokes = JSON.parse(sessionStorage.getItem(`pad:${key}`) ?? "[]");
  /** @type {Stroke[]} what Clear took away, for Undo to bring back */
  let cleared = [];
  /** @type {number | undefined} the pointer that is drawing; a second finger or a palm is ignored */
  let pointer;
  let frame = 0;
  let grid = !wide && sessionStorage.getItem("pad-kind") === "grid";

  const canvas = h("canvas", { role: "img", "aria-label": t.pad });
  const sent = h("canvas");
  const hint = h("p", { class: "pad-hint" });
  const undoButton = button(t.undo, undo, { class: "quiet" });
  const clearButton = button(t.clear, clear, { class: "quiet" });
  const kinds = segmented(t.padKind, [["pen", t.pen], ["grid", t.grid]], grid ? "grid" : "pen", (kind) => {
    sessionStorage.setItem("pad-kind", kind);
    grid = kind === "grid";
    changed();
  });
  const element = div(wide ? "pad wide" : "pad",
    div("pad-sheet", canvas, hint),
    div("row", !wide && kinds, undoButton, clearButton));

  /** @param {HTMLCanvasElement} target @param {number} height @param {string} ink */
  function paint(target, height, ink) {
    const width = wide ? 3 * height : height;
    if (target.height !== height || target.width !== width) Object.assign(target, { height, width });
    const context = /** @type {CanvasRenderingContext2D} */ (target.getContext("2d", { willReadFrequently: true }));
    context.globalCompositeOperation = "source-over";
    context.clearRect(0, 0, width, height);
    if (grid) paintGrid(context, strokes, ink);
    else paintPen(context, strokes, wide ? 0.035 : 0.055, ink);
    return context;
  }

  function redraw() {
    paint(canvas, Math.round(canvas.clientHeight * devicePixelRatio) || 1, color("ink"));
    element.classList.toggle("grid", grid);
    hint.hidden = strokes.length > 0;
    if (!hint.hidden) hint.textContent = wide ? t.wideHint : grid ? t.gridHint : t.penHint;
    undoButton.disabled = !strokes.length && !cleared.length;
    clearButton.disabled = !strokes.length;
  }

  function changed(finished = true) {
    if (finished) {
      pointer = undefined;
      sessionStorage.setItem(`pad:${key}`, JSON.stringify(strokes));
    }
    cancelAnimationFrame(frame);
    if (finished) redraw();
    else frame = requestAnimationFrame(redraw);
    onChange(finished);
  }

  function undo() {
    [strokes, cleared] = strokes.length ? [strokes.slice(0, -1), cleared] : [cleared, []];
    changed();
  }

  function clear() {
    if (strokes.length) [strokes, cleared] = [[], strokes];
    changed();
  }

  /** The drawing as a PNG data URL, light on dark as MNIST is; null while the pad is empty. */
  function picture() {
    if (!strokes.length) return null;
    const context = paint(sent, grid ? GRID : wide ? WIDE_SENT_HEIGHT : SENT_HEIGHT, "white");
    Object.assign(context, { globalCompositeOperation: "destination-over", fillStyle: "black" });
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    return context.canvas.toDataURL();
  }

  /** @param {PointerEvent} event @returns {Point} */
  function place({ clientX, clientY }) {
    const { left, top, height } = canvas.getBoundingClientRect();
    return [(clientX - left) / height, (clientY - top) / height];
  }

  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointerdown = (event) => {
    if (pointer !== undefined) return;
    pointer = event.pointerId;
    // A finger or a stylus leaves the focus where it was, and Enter would press that button again.
    canvas.closest("main")?.focus({ preventScroll: true });
    canvas.setPointerCapture(pointer); // so that a stroke may leave the pad and come back
    strokes.push({ points: [place(event)], erases: (event.buttons & ERASING_BUTTONS) > 0 });
    changed(false);
  };
  // A browser holds "pointermove" back until its next frame, by which time the answer could be there.
  canvas.addEventListener("onpointerrawupdate" in window ? "pointerrawupdate" : "pointermove", (event) => {
    if (!(event instanceof PointerEvent) || event.pointerId !== pointer) return;
    const moves = event.getCoalescedEvents?.() ?? []; // absent on a phone that comes in over plain HTTP
    strokes.at(-1)?.points.push(...(moves.length ? moves : [event]).map(place));
    changed(false);
  });
  canvas.onpointerup = canvas.onpointercancel = (event) => event.pointerId === pointer && changed();

  onKey((event) => {
    if (element.hidden) return;
    if (event.key === "Escape") clear();
    else if (event.key === "z" && (event.ctrlKey || event.metaKey)) undo();
  }, signal);
  keepDrawn(canvas, redraw, signal);

  return Object.assign(element, { picture, clear });
}
