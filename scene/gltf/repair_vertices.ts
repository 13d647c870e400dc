/** Mends vertex data whose meaning is plain. The given arrays are never changed. */

import { boundsCenter, boundsExtent } from "../bounds.ts";
import { boundsOf, type Indices } from "../geometry.ts";
import { length, type Vec3 } from "../vector.ts";

/** A direction whose squared length is below this counts as zero. */
const MIN_SQUARE = 1e-30;

function pointsNowhere(values: Float32Array, at: number): boolean {
  const square = values[at] ** 2 + values[at + 1] ** 2 + values[at + 2] ** 2;
  return !(square > MIN_SQUARE && square < Infinity);
}

/** How many of the normals or tangents are zero or not finite. */
export function countUnusable(values: Float32Array, width: number): number {
  let count = 0;
  for (let at = 0; at < values.length; at += width) if (pointsNowhere(values, at)) count++;
  return count;
}

/** Gives each unusable normal that of the triangles around it. `count` says how many of them show. */
export function fillNormals(
  given: Float32Array,
  positions: Float32Array,
  indices: Indices,
): { normals: Float32Array; count: number } {
  const sums = new Float64Array(given.length);
  for (let first = 0; first < indices.length; first += 3) {
    const a = indices[first] * 3;
    const b = indices[first + 1] * 3;
    const c = indices[first + 2] * 3;
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      const area = (positions[b + u] - positions[a + u]) * (positions[c + v] - positions[a + v]) -
        (positions[b + v] - positions[a + v]) * (positions[c + u] - positions[a + u]);
      sums[a + axis] += area;
      sums[b + axis] += area;
      sums[c + axis] += area;
    }
  }
  const normals = given.slice();
  let count = 0;
  for (let at = 0; at < normals.length; at += 3) {
    if (!pointsNowhere(given, at)) continue;
    const size = Math.hypot(sums[at], sums[at + 1], sums[at + 2]);
    if (size > 0) count++;
    // Without any area around it, a vertex is never seen, and any direction will do.
    normals.set(size > 0 ? sums.subarray(at, at + 3).map((sum) => sum / size) : [0, 0, 1], at);
  }
  return { normals, count };
}

/** Colours that are whole numbers from 0 to 255, as fractions. */
export function fromByteRange(colors: Float32Array, width: number): Float32Array | undefined {
  const isByte = (value: number): boolean => Number.isInteger(value) && value >= 0 && value <= 255;
  // A small whole number is more likely a bright colour than a byte that is nearly black.
  if (!colors.every(isByte) || !colors.some((value) => value > 16)) return undefined;
  const isAlpha = (at: number): boolean => at % width === 3;
  const scalesAlpha = colors.some((value, at) => isAlpha(at) && value > 1);
  return colors.map((value, at) => isAlpha(at) && !scalesAlpha ? value : value / 255);
}

/**
 * Positions about their own centre, if they are so far from their origin, as map coordinates are,
 * that turning them in 32 bits would shake them.
 */
export function recentred(
  positions: Float32Array,
): { positions: Float32Array; origin: Vec3 } | undefined {
  const bounds = boundsOf(positions);
  const [x, y, z] = boundsCenter(bounds).map(Math.fround);
  const origin: Vec3 = [x, y, z];
  const distance = length(origin);
  const radius = length(boundsExtent(bounds));
  // Within a kilometre, rounding is too small to see unless the mesh is tiny.
  const isFar = distance > 1024 ? distance > 32 * radius : radius > 0 && distance > 8192 * radius;
  if (!isFar) return undefined;
  return { positions: positions.map((value, at) => value - origin[at % 3]), origin };
}
