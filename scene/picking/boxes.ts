/** Boxes in typed arrays: the least corner and then the greatest. */

import type { Vec3 } from "../vector.ts";

export const BOX_LENGTH = 6;

/** Makes a box that holds nothing, and that no ray enters. */
export function emptyBox(boxes: Float64Array, at: number): void {
  for (let axis = 0; axis < 3; axis++) {
    boxes[at + axis] = Infinity;
    boxes[at + 3 + axis] = -Infinity;
  }
}

/** Grows a box along one axis until it reaches from `least` to `greatest`. */
export function stretchBox(
  boxes: Float64Array,
  at: number,
  axis: number,
  least: number,
  greatest: number,
): void {
  if (least < boxes[at + axis]) boxes[at + axis] = least;
  if (greatest > boxes[at + 3 + axis]) boxes[at + 3 + axis] = greatest;
}

/** A part of a ray, as distances from its origin. A search shortens it with each hit. */
export interface Interval {
  readonly near: number;
  far: number;
}

/** Far more than any rounding error, so that no box is missed whose contents would be hit. */
const RELATIVE_MARGIN = 1e-12;
const MIN_MARGIN = 1e-9;
/** Stands in for a step of 0, whose inverse would lead to NaN. */
const MIN_STEP = 1e-300;

/** A ray in some space, made ready to be tested against that space's boxes. */
export class BoxRay {
  /** For each axis: which of a box's numbers the ray meets first, and last. */
  readonly #entrySides = new Uint8Array(3);
  readonly #exitSides = new Uint8Array(3);
  /** The origin, moved by the margin so as to enter early and leave late. */
  readonly #entryOrigin = new Float64Array(3);
  readonly #exitOrigin = new Float64Array(3);
  readonly #inverseStep = new Float64Array(3);

  /**
   * `step` is how far it goes for each unit of distance. `sizes` are the magnitudes of the numbers
   * that `origin` was computed from, and set the margin for rounding. With infinite ones it enters
   * every box.
   */
  constructor(origin: Vec3, step: Vec3, sizes: Vec3) {
    for (let axis = 0; axis < 3; axis++) {
      const sign = step[axis] < 0 ? -1 : 1;
      const margin = MIN_MARGIN + RELATIVE_MARGIN * Math.abs(sizes[axis]);
      this.#entrySides[axis] = sign < 0 ? axis + 3 : axis;
      this.#exitSides[axis] = sign < 0 ? axis : axis + 3;
      this.#entryOrigin[axis] = origin[axis] + sign * margin;
      this.#exitOrigin[axis] = origin[axis] - sign * margin;
      this.#inverseStep[axis] = sign / Math.max(Math.abs(step[axis]), MIN_STEP);
    }
  }

  /** The distance at which it is first in a box, or NaN if that is not within the interval. */
  entry(boxes: Float64Array, at: number, interval: Interval): number {
    let first = interval.near;
    let last = interval.far;
    for (let axis = 0; axis < 3; axis++) {
      const inverse = this.#inverseStep[axis];
      const enters = (boxes[at + this.#entrySides[axis]] - this.#entryOrigin[axis]) * inverse;
      const leaves = (boxes[at + this.#exitSides[axis]] - this.#exitOrigin[axis]) * inverse;
      first = Math.max(first, enters * (1 - RELATIVE_MARGIN));
      last = Math.min(last, leaves);
    }
    return first <= last ? first : NaN;
  }
}
