import type { Vec3 } from "../../scene/mod.ts";
import { BASIS_LENGTH, POSITION_LENGTH, type TransformPage } from "../../scene/snapshot.ts";
import type { Frustum } from "./frustum.ts";
import { SHAPE } from "./pool/structs.ts";

/**
 * The sphere around one entry after another. Its numbers stay in typed arrays, because V8 puts a
 * number on the heap to pass it to a function that it does not inline.
 */
export class EntrySphere {
  /** Its centre from the eye, and then its radius. */
  readonly values = new Float64Array(4);
  /** A centre and half sizes, in an object's own space. */
  readonly #box = new Float64Array(6);

  useBox({ center, extent }: { center: Vec3; extent: Vec3 }): void {
    this.#box.set(center);
    this.#box.set(extent, 3);
  }

  useShape(shapes: Float32Array, shape: number): void {
    const { words, at } = SHAPE;
    for (let axis = 0; axis < 3; axis++) {
      this.#box[axis] = shapes[shape * words + at.center + axis];
      this.#box[3 + axis] = shapes[shape * words + at.extent + axis];
    }
  }

  /** Takes the least and then the greatest corner. */
  useCorners(corners: Float64Array, margin: number): void {
    for (let axis = 0; axis < 3; axis++) {
      this.#box[axis] = (corners[axis] + corners[3 + axis]) / 2;
      this.#box[3 + axis] = (corners[3 + axis] - corners[axis]) / 2 + margin;
    }
  }

  /** Puts the box where an object stands, and goes around its corners. */
  place({ positions, bases }: TransformPage, row: number, { eye }: Frustum): void {
    const box = this.#box;
    const basis = row * BASIS_LENGTH;
    let straight = 0;
    let xy = 0;
    let xz = 0;
    let yz = 0;
    for (let axis = 0; axis < 3; axis++) {
      const x = bases[basis + axis];
      const y = bases[basis + 3 + axis];
      const z = bases[basis + 6 + axis];
      const origin = positions[row * POSITION_LENGTH + axis] - eye[axis];
      this.values[axis] = origin + (x * box[0] + y * box[1] + z * box[2]);
      const width = x * box[3];
      const height = y * box[4];
      const depth = z * box[5];
      straight += width * width + height * height + depth * depth;
      xy += width * height;
      xz += width * depth;
      yz += height * depth;
    }
    const sheared = Math.abs(xy) + Math.abs(xz) + Math.abs(yz);
    this.values[3] = Math.sqrt(straight + 2 * sheared);
  }
}
