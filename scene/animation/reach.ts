/** Where some clips can take a rig's joints: at any time, and blended with any weights. */

import { AFFINE_LENGTH } from "../basis_columns.ts";
import { length, type Vec3 } from "../vector.ts";
import type { ClipBinding } from "./blend.ts";
import { type Curve, METHODS } from "./curve.ts";
import type { Deformer } from "./deformer.ts";
import { PoseBounds } from "./pose_bounds.ts";
import { NODE_AT, NODE_LENGTH, type Rig } from "./rig.ts";

/** Boxes grow by this share, to hold what 32-bit floats make of a pose. */
const ROUNDING = 1e-4;
const AXES = [0, 1, 2];

/** A node stays within `radius` of a box in the model's space. */
interface Range {
  readonly center: readonly number[];
  readonly extent: readonly number[];
  readonly radius: number;
  /** The most by which its transform lengthens anything. */
  readonly stretch: number;
  /** Its axes in the model's space, if no clip turns or scales them. */
  readonly basis: ArrayLike<number> | undefined;
}

const MODEL: Range = {
  center: [0, 0, 0],
  extent: [0, 0, 0],
  radius: 0,
  stretch: 1,
  basis: [1, 0, 0, 0, 1, 0, 0, 0, 1],
};

/**
 * A blend is an average, so each position and scale stays between the least and the most that the
 * clips and the default pose give it. A joint that turns at all is taken to turn every way.
 */
export class Reach {
  /** Whether a joint, or a node above one, may have a negative scale. */
  canMirror = false;
  /** How far one of them may get from the model's origin. */
  farthest = 0;
  readonly #least: Float64Array;
  readonly #most: Float64Array;
  readonly #ranges: Range[] = [];

  constructor(private readonly rig: Rig, bindings: readonly ClipBinding[]) {
    this.#least = rig.rest.slice();
    this.#most = rig.rest.slice();
    for (const { curves, offsets } of bindings) {
      curves.forEach((curve, index) => this.#includeCurve(curve, offsets[index]));
    }
    rig.evaluate(rig.rest);
    for (const node of rig.skeleton) {
      const { center, extent, radius } = this.#ranges[node] = this.#rangeOf(node);
      const distance = Math.hypot(...center) + Math.hypot(...extent) + radius;
      this.farthest = Math.max(this.farthest, distance);
    }
  }

  /** Writes the least and then the greatest corner around a skinned mesh, counted from `origin`. */
  write(corners: Float64Array, deformer: Deformer, weights: Float32Array, origin: Vec3): void {
    const { joints, inverseBinds } = deformer.skinning!.skin;
    corners.fill(Infinity, 0, 3).fill(-Infinity, 3);
    for (const [joint, distance] of PoseBounds.of(deformer).distances(weights, inverseBinds)) {
      const { center, extent, radius, stretch } = this.#ranges[joints[joint]];
      for (const axis of AXES) {
        const half = (extent[axis] + radius + stretch * distance) * (1 + ROUNDING);
        corners[axis] = Math.min(corners[axis], center[axis] - origin[axis] - half);
        corners[3 + axis] = Math.max(corners[3 + axis], center[axis] - origin[axis] + half);
      }
    }
  }

  #includeCurve({ times, values, width, method }: Curve, offset: number): void {
    for (let key = 0; key < times.length; key++) {
      for (let i = 0; i < width; i++) {
        const at = (method === METHODS.CUBIC ? 3 * key + 1 : key) * width + i;
        this.#include(offset + i, values[at]);
        if (method !== METHODS.CUBIC) continue;
        // A spline stays among its Bezier points, which lie a third of a span along the tangents.
        const before = times[key] - times[Math.max(key - 1, 0)];
        const after = times[Math.min(key + 1, times.length - 1)] - times[key];
        this.#include(offset + i, values[at] - values[at - width] * before / 3);
        this.#include(offset + i, values[at] + values[at + width] * after / 3);
      }
    }
  }

  #include(offset: number, value: number): void {
    this.#least[offset] = Math.min(this.#least[offset], value);
    this.#most[offset] = Math.max(this.#most[offset], value);
  }

  #rangeOf(node: number): Range {
    const { parents, worlds, shears } = this.rig;
    const parent = this.#ranges[parents[node]] ?? MODEL;
    const least = this.#least.subarray(node * NODE_LENGTH, (node + 1) * NODE_LENGTH);
    const most = this.#most.subarray(node * NODE_LENGTH, (node + 1) * NODE_LENGTH);
    this.canMirror ||= Math.min(...least.subarray(NODE_AT.scale)) < 0;
    const shear = Math.hypot(...shears.subarray(3 * node, 3 * node + 3));
    const stretch = parent.stretch * (Math.max(...most.subarray(NODE_AT.scale)) + shear);
    const largest = (axis: number): number => Math.max(-least[axis], most[axis]);
    const outer = parent.basis;
    if (!outer) {
      const offset = length([largest(0), largest(1), largest(2)]);
      return { ...parent, radius: parent.radius + parent.stretch * offset, stretch };
    }
    const center = [...parent.center];
    const extent = [...parent.extent];
    for (const column of AXES) {
      for (const axis of AXES) {
        const factor = outer[3 * column + axis];
        center[axis] += factor * (least[column] + most[column]) / 2;
        extent[axis] += Math.abs(factor) * (most[column] - least[column]) / 2;
      }
    }
    const isFixed = least.every((value, at) => at < NODE_AT.rotation || value === most[at]);
    const at = node * AFFINE_LENGTH;
    const basis = isFixed ? worlds.slice(at, at + AFFINE_LENGTH) : undefined;
    return { center, extent, radius: 0, stretch, basis };
  }
}
