import { AFFINE_LENGTH, AFFINE_POSITION } from "../basis_columns.ts";
import type { Deformer, Influences } from "./deformer.ts";

// V8 folds a module's own constants into its code, but reads an imported one at every use.
const POSITION = AFFINE_POSITION;
/** A box is a centre and then half its size. */
const BOX_LENGTH = 6;
const UNMOVED = Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);

const known = new WeakMap<Deformer, PoseBounds>();

/**
 * Bounds a mesh's poses without visiting its vertices. A skinned vertex is an average of where its
 * joints would each put it, so it stays within the box around those joints' own boxes.
 */
export class PoseBounds {
  /**
   * For each joint that moves any vertex: its place in a palette, and those vertices' box at rest.
   */
  readonly #starts: Int32Array;
  readonly #jointBoxes: Float64Array;
  /** For each morph target, the box around its offsets. */
  readonly #targetBoxes: Float64Array;

  static of(deformer: Deformer): PoseBounds {
    if (!known.has(deformer)) known.set(deformer, new PoseBounds(deformer));
    return known.get(deformer)!;
  }

  private constructor({ rest: { positions }, targets, skinning }: Deformer) {
    const corners = skinning
      ? cornersByJoint(positions, skinning.influences)
      : new Map([[0, cornersOf(positions)]]);
    this.#starts = Int32Array.from(corners.keys(), (joint) => joint * AFFINE_LENGTH);
    this.#jointBoxes = Float64Array.from([...corners.values()].flatMap(boxOf));
    this.#targetBoxes = Float64Array.from(
      targets.flatMap((target) => boxOf(cornersOf(target.positions ?? new Float32Array(3)))),
    );
  }

  /** Writes the least and then the greatest corner. In scalars, so that it makes no garbage. */
  write(corners: Float64Array, weights: Float32Array, palette: Float32Array = UNMOVED): void {
    const morph = this.#morphBox(weights, corners);
    const starts = this.#starts;
    const boxes = this.#jointBoxes;
    const { abs } = Math;
    let left = Infinity;
    let bottom = Infinity;
    let back = Infinity;
    let right = -Infinity;
    let top = -Infinity;
    let front = -Infinity;
    for (let index = 0, box = 0; index < starts.length; index++, box += BOX_LENGTH) {
      const at = starts[index];
      const x = boxes[box] + morph[0];
      const y = boxes[box + 1] + morph[1];
      const z = boxes[box + 2] + morph[2];
      const width = boxes[box + 3] + morph[3];
      const height = boxes[box + 4] + morph[4];
      const depth = boxes[box + 5] + morph[5];

      let a = palette[at];
      let b = palette[at + 3];
      let c = palette[at + 6];
      let center = a * x + b * y + c * z + palette[at + POSITION];
      let extent = abs(a) * width + abs(b) * height + abs(c) * depth;
      if (center - extent < left) left = center - extent;
      if (center + extent > right) right = center + extent;
      a = palette[at + 1];
      b = palette[at + 4];
      c = palette[at + 7];
      center = a * x + b * y + c * z + palette[at + POSITION + 1];
      extent = abs(a) * width + abs(b) * height + abs(c) * depth;
      if (center - extent < bottom) bottom = center - extent;
      if (center + extent > top) top = center + extent;
      a = palette[at + 2];
      b = palette[at + 5];
      c = palette[at + 8];
      center = a * x + b * y + c * z + palette[at + POSITION + 2];
      extent = abs(a) * width + abs(b) * height + abs(c) * depth;
      if (center - extent < back) back = center - extent;
      if (center + extent > front) front = center + extent;
    }
    corners[0] = left;
    corners[1] = bottom;
    corners[2] = back;
    corners[3] = right;
    corners[4] = top;
    corners[5] = front;
  }

  /** For each joint that moves any vertex, how far those can be from it, in its own space. */
  distances(weights: Float32Array, inverseBinds: Float64Array): Map<number, number> {
    const morph = this.#morphBox(weights, new Float64Array(BOX_LENGTH));
    const distances = new Map<number, number>();
    this.#starts.forEach((at, index) => {
      let square = 0;
      for (let axis = 0; axis < 3; axis++) {
        let center = inverseBinds[at + POSITION + axis];
        let extent = 0;
        for (let i = 0, box = index * BOX_LENGTH; i < 3; i++, box++) {
          const factor = inverseBinds[at + 3 * i + axis];
          center += factor * (this.#jointBoxes[box] + morph[i]);
          extent += Math.abs(factor) * (this.#jointBoxes[box + 3] + morph[3 + i]);
        }
        square += (Math.abs(center) + extent) ** 2;
      }
      distances.set(at / AFFINE_LENGTH, Math.sqrt(square));
    });
    return distances;
  }

  /** The box around all that the weights can add to a vertex. */
  #morphBox(weights: Float32Array, into: Float64Array): Float64Array {
    const boxes = this.#targetBoxes;
    for (let axis = 0; axis < 3; axis++) {
      let center = 0;
      let extent = 0;
      for (let target = 0; target < weights.length; target++) {
        center += weights[target] * boxes[target * BOX_LENGTH + axis];
        extent += Math.abs(weights[target]) * boxes[target * BOX_LENGTH + 3 + axis];
      }
      into[axis] = center;
      into[3 + axis] = extent;
    }
    return into;
  }
}

function noCorners(): number[] {
  return [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
}

function include(corners: number[], points: Float32Array, point: number): void {
  for (let axis = 0; axis < 3; axis++) {
    corners[axis] = Math.min(corners[axis], points[point * 3 + axis]);
    corners[3 + axis] = Math.max(corners[3 + axis], points[point * 3 + axis]);
  }
}

function cornersOf(points: Float32Array): number[] {
  const corners = noCorners();
  for (let point = 0; point < points.length / 3; point++) include(corners, points, point);
  return corners;
}

function cornersByJoint(positions: Float32Array, influences: Influences): Map<number, number[]> {
  const { width, joints, weights } = influences;
  const corners = new Map<number, number[]>();
  joints.forEach((joint, at) => {
    if (weights[at] === 0) return;
    if (!corners.has(joint)) corners.set(joint, noCorners());
    include(corners.get(joint)!, positions, Math.floor(at / width));
  });
  return corners;
}

function boxOf(corners: readonly number[]): number[] {
  const center = [0, 1, 2].map((axis) => (corners[3 + axis] + corners[axis]) / 2);
  const extent = [0, 1, 2].map((axis) => (corners[3 + axis] - corners[axis]) / 2);
  return [...center, ...extent];
}
