/** Many small maps of signed values, such as filters or feature maps, in rows that fit the width. */

import { h, keepDrawn } from "../dom.js";
import { color } from "../theme.js";

/** @typedef {{picture: string, count: number, total: number}} Strip from the server's `wire.strip` */

/**
 * One canvas for all of them: hundreds of elements could not keep up with the pen.
 * @param {string} description @param {AbortSignal} signal @param {number} [size] of one map, in rem
 */
export function maps(description, signal, size = 2.6) {
  const canvas = h("canvas", { class: "maps", role: "img", "aria-label": description, height: 0 });
  /** @type {{image: HTMLImageElement, count: number} | undefined} */
  let shown;

  function draw() {
    if (!shown || !canvas.clientWidth) return;
    const { image, count } = shown;
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize) * devicePixelRatio;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const gap = Math.round(Math.min(0.25, size / 5) * rem);
    const columns = Math.max(1, Math.round(width / (size * rem + gap)));
    const pitch = Math.floor((width + gap) / columns);
    Object.assign(canvas, { width, height: Math.ceil(count / columns) * pitch - gap });

    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    Object.assign(context, { imageSmoothingEnabled: false, fillStyle: color("well") });
    const [each, side] = [image.width / count, pitch - gap];
    for (let index = 0; index < count; index++) {
      const [x, y] = [(index % columns) * pitch, Math.floor(index / columns) * pitch];
      context.fillRect(x, y, side, side);
      context.drawImage(image, index * each, 0, each, image.height, x, y, side, side);
    }
  }

  /** @param {Strip} strip */
  async function show({ picture, count }) {
    const image = h("img", { src: picture });
    await image.decode();
    shown = { image, count };
    draw();
  }

  keepDrawn(canvas, draw, signal);
  return Object.assign(canvas, { show });
}
