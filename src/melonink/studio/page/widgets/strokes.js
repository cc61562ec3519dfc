/** Painting strokes on a canvas. Points are fractions of the pad's height, so any size shows the same drawing. */

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{points: Point[], erases: boolean}} Stroke */

export const GRID = 28;

/**
 * A smooth pen: curves through the midpoints, with each sampled point as the control.
 * @param {CanvasRenderingContext2D} context @param {Stroke[]} strokes @param {number} width @param {string} ink
 */
export function paintPen(context, strokes, width, ink) {
  const { height } = context.canvas;
  context.save();
  context.scale(height, height);
  Object.assign(context, { lineWidth: width, lineCap: "round", lineJoin: "round", strokeStyle: ink });
  for (const { points, erases } of strokes) {
    context.globalCompositeOperation = erases ? "destination-out" : "source-over";
    context.beginPath();
    context.moveTo(points[0][0] - 1e-3, points[0][1]); // a tap has no length, and would leave no dot
    points.forEach(([x, y], index) => {
      const [nextX, nextY] = points[index + 1] ?? [x, y];
      context.quadraticCurveTo(x, y, (x + nextX) / 2, (y + nextY) / 2);
    });
    context.stroke();
  }
  context.restore();
}

/**
 * The original program's pad: each cell that the pointer crosses is turned on, or off.
 * @param {CanvasRenderingContext2D} context @param {Stroke[]} strokes @param {string} ink
 */
export function paintGrid(context, strokes, ink) {
  const edge = (/** @type {number} */ cell) => Math.round((cell * context.canvas.height) / GRID);
  context.fillStyle = ink;
  for (const { points, erases } of strokes) {
    for (const [column, row] of cells(points)) {
      const [x, y] = [edge(column), edge(row)];
      context[erases ? "clearRect" : "fillRect"](x, y, edge(column + 1) - x, edge(row + 1) - y);
    }
  }
}

/** The cells under a stroke, with those that a fast pointer jumped over. @param {Point[]} points */
function* cells(points) {
  let [fromX, fromY] = points[0];
  for (const [x, y] of points) {
    const steps = Math.ceil(2 * GRID * Math.hypot(x - fromX, y - fromY)) || 1;
    for (let step = 1; step <= steps; step++) {
      const along = step / steps;
      yield [Math.floor(GRID * (fromX + along * (x - fromX))), Math.floor(GRID * (fromY + along * (y - fromY)))];
    }
    [fromX, fromY] = [x, y];
  }
}
