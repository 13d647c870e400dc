/** Fills outlines, giving each pixel the exact part of its area that they cover. */

export type Point = readonly [x: number, y: number];

/** A closed polygon. A hole winds the other way. */
export type Contour = readonly Point[];

/** Coverage from 0 to 1, top row first, and where its top left corner lies. */
interface Bitmap {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  readonly coverage: Float32Array;
}

/** The whole pixels that a shape touches. */
export function boxAround(contours: readonly Contour[]): Omit<Bitmap, "coverage"> {
  const points = contours.flat();
  if (points.length === 0) points.push([0, 0]);
  const extreme = (axis: 0 | 1, pick: typeof Math.min): number =>
    points.reduce((found, point) => pick(found, point[axis]), points[0][axis]);
  const left = Math.floor(extreme(0, Math.min));
  const top = Math.floor(extreme(1, Math.min));
  const width = Math.ceil(extreme(0, Math.max)) - left;
  const height = Math.ceil(extreme(1, Math.max)) - top;
  return { left, top, width, height };
}

export function rasterise(contours: readonly Contour[]): Bitmap {
  const { left, top, width, height } = boxAround(contours);

  // An edge covers all that lies to its right, and the edge that closes the shape takes that away.
  const coverage = new Float32Array(width * height);
  for (const contour of contours) {
    contour.forEach(([x0, y0], index) => {
      const [x1, y1] = contour[(index + 1) % contour.length];
      if (y0 === y1) return;
      const xAt = (y: number): number => x0 + (x1 - x0) * (y - y0) / (y1 - y0) - left;
      const upper = Math.min(y0, y1);
      const lower = Math.max(y0, y1);
      for (let row = Math.floor(upper); row < lower; row++) {
        const from = Math.max(upper, row);
        const to = Math.min(lower, row + 1);
        const rise = (to - from) * Math.sign(y1 - y0);
        const a = xAt(from);
        const b = xAt(to);
        for (let column = 0; column < width; column++) {
          coverage[(row - top) * width + column] += rise * partRightOf(a - column, b - column);
        }
      }
    });
  }
  return { left, top, width, height, coverage: coverage.map((v) => Math.min(1, Math.abs(v))) };
}

/** The mean part of the span from 0 to 1 that is right of a point as it moves from `a` to `b`. */
function partRightOf(a: number, b: number): number {
  const clamp = (x: number): number => Math.max(0, Math.min(1, x));
  if (Math.abs(b - a) < 1e-6) return 1 - clamp(a);
  const integral = (x: number): number => Math.min(x, 1) - clamp(x) ** 2 / 2;
  return (integral(b) - integral(a)) / (b - a);
}
