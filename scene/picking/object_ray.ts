/** A ray as one object meets it. */

import type { Indices } from "../geometry.ts";
import type { Affine } from "../transform.ts";
import {
  applyBasis,
  type Basis,
  cross,
  dot,
  invertBasis,
  length,
  multiplyBases,
  perpendicular,
  subtract,
  transposeBasis,
  type Vec3,
} from "../vector.ts";
import type { Ray } from "../view_space.ts";
import { BoxRay, type Interval } from "./boxes.ts";

/**
 * A basis with less than this share of an orthogonal one's volume is too flat to invert exactly.
 */
const FLAT = 1e-3;
/**
 * A triangle is edge on if its area, seen along the ray, is below this share of its span squared.
 */
const EDGE_ON = 1e-13;

/** The corners of the triangle being tested, in the ray's space. */
const corners = new Float64Array(9);

/** Where a ray crosses a triangle. */
export interface Crossing {
  readonly distance: number;
  /** How much of each corner the point is. */
  readonly weights: Vec3;
}

/**
 * Triangles are tested in the ray's own space, where it runs along +Z from the origin. A vertex gets
 * there in the same way for each of its triangles, so no ray slips between two. That needs no
 * inverse, so an object that is scaled flat is hit like any other.
 */
export class ObjectRay {
  /** The ray in the object's space. Its distances are still the world's. */
  readonly local: BoxRay;
  /** From the object's space to the ray's. */
  readonly #basis: Basis;
  readonly #position: Vec3;
  /** The sign of a front face's area in the ray's space. */
  readonly #frontSign: number;

  constructor({ origin, direction }: Ray, { basis, position }: Affine, mirrored: boolean) {
    // Two far positions meet only here, where their difference is exact.
    const offset = subtract(position, origin);
    const across = perpendicular(direction);
    const toRay = transposeBasis([across, cross(direction, across), direction]);
    this.#basis = multiplyBases(toRay, basis);
    this.#position = applyBasis(toRay, offset);
    this.#frontSign = mirrored ? 1 : -1;
    this.local = localRay(basis, subtract(origin, position), direction);
  }

  /** Tests the triangle whose indices start at `at`. */
  cross(
    positions: Float32Array,
    indices: Indices,
    at: number,
    interval: Interval,
    hitsBack: boolean,
  ): Crossing | undefined {
    const [x, y, z] = this.#basis;
    for (let corner = 0; corner < 3; corner++) {
      const from = 3 * indices[at + corner];
      for (let axis = 0; axis < 3; axis++) {
        corners[3 * corner + axis] = x[axis] * positions[from] + y[axis] * positions[from + 1] +
          z[axis] * positions[from + 2] + this.#position[axis];
      }
    }
    const ax = corners[0];
    const ay = corners[1];
    const bx = corners[3];
    const by = corners[4];
    const cx = corners[6];
    const cy = corners[7];
    // Twice the area between the ray and the edge that faces each corner.
    const a = bx * cy - by * cx;
    const b = cx * ay - cy * ax;
    const c = ax * by - ay * bx;
    if (Math.min(a, b, c) < 0 && Math.max(a, b, c) > 0) return undefined;
    const area = a + b + c;
    const span = ax * ax + ay * ay + bx * bx + by * by + cx * cx + cy * cy;
    if (!((hitsBack ? Math.abs(area) : area * this.#frontSign) > EDGE_ON * span)) return undefined;
    const distance = (a * corners[2] + b * corners[5] + c * corners[8]) / area;
    if (!(distance >= interval.near && distance <= interval.far)) return undefined;
    return { distance, weights: [Math.abs(a / area), Math.abs(b / area), Math.abs(c / area)] };
  }
}

/** `origin` is measured from the object's position. */
function localRay(basis: Basis, origin: Vec3, direction: Vec3): BoxRay {
  const [x, y, z] = basis;
  const isFlat = Math.abs(dot(x, cross(y, z))) <= FLAT * length(x) * length(y) * length(z);
  const inverse = isFlat ? undefined : invertBasis(basis);
  if (!inverse) return new BoxRay([0, 0, 0], [1, 1, 1], [Infinity, Infinity, Infinity]);
  const away = length(origin);
  const [u, v, w] = transposeBasis(inverse);
  const sizes: Vec3 = [away * length(u), away * length(v), away * length(w)];
  return new BoxRay(applyBasis(inverse, origin), applyBasis(inverse, direction), sizes);
}
