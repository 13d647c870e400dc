import type { ChangeList } from "./change_list.ts";
import type { ChangeLog } from "./change_log.ts";
import {
  BASIS_LENGTH,
  MIRRORED,
  PAGE_SLOTS,
  POSITION_LENGTH,
  type TransformPage,
} from "./snapshot.ts";
import type { Affine } from "./transform.ts";
import { vectorAt } from "./typed_arrays.ts";
import type { Quaternion, Vec3 } from "./vector.ts";

const ROTATION_LENGTH = 4;
const SCALE_LENGTH = 3;
const SHEAR_LENGTH = 3;

/**
 * The transforms of neighbouring slots, a column for each part. Its setters take checked values,
 * and mark a slot only if it changes. The system commits no memory to rows that were never used.
 */
export class ObjectPage implements TransformPage {
  readonly positions: Float64Array = new Float64Array(PAGE_SLOTS * POSITION_LENGTH);
  readonly bases: Float32Array = new Float32Array(PAGE_SLOTS * BASIS_LENGTH);
  readonly flags: Uint8Array = new Uint8Array(PAGE_SLOTS);
  readonly #rotations = new Float32Array(PAGE_SLOTS * ROTATION_LENGTH);
  readonly #scales = new Float32Array(PAGE_SLOTS * SCALE_LENGTH);
  /** Made when an object of this page is first sheared. */
  #shears: Float32Array | undefined;
  readonly #firstSlot: number;
  readonly #moved: ChangeList;
  readonly #reshaped: ChangeList;
  readonly #reassigned: ChangeList;

  constructor(firstSlot: number, changes: ChangeLog) {
    this.#firstSlot = firstSlot;
    this.#moved = changes.moved;
    this.#reshaped = changes.reshaped;
    this.#reassigned = changes.reassigned;
  }

  position(row: number): Vec3 {
    return vectorAt(this.positions, row * POSITION_LENGTH);
  }

  rotation(row: number): Quaternion {
    const rotations = this.#rotations;
    const at = row * ROTATION_LENGTH;
    return [rotations[at], rotations[at + 1], rotations[at + 2], rotations[at + 3]];
  }

  scale(row: number): Vec3 {
    return vectorAt(this.#scales, row * SCALE_LENGTH);
  }

  shear(row: number): Vec3 {
    return this.#shears ? vectorAt(this.#shears, row * SHEAR_LENGTH) : [0, 0, 0];
  }

  /** A row's world transform, as of its last resolving. */
  transform(row: number): Affine {
    const { bases } = this;
    const at = row * BASIS_LENGTH;
    return {
      position: this.position(row),
      basis: [vectorAt(bases, at), vectorAt(bases, at + 3), vectorAt(bases, at + 6)],
    };
  }

  /** Readies a row for a new object, which stands at the origin. */
  reset(row: number): void {
    this.#moved.mark(this.#firstSlot + row);
    this.#reshaped.mark(this.#firstSlot + row);
    this.flags[row] = 0;
    this.setPosition(row, 0, 0, 0);
    this.setRotation(row, 0, 0, 0, 1);
    this.setScale(row, 1, 1, 1);
    this.setShear(row, 0, 0, 0);
  }

  setPosition(row: number, x: number, y: number, z: number): void {
    const { positions } = this;
    const at = row * POSITION_LENGTH;
    if (!this.#moved.full) {
      if (positions[at] === x && positions[at + 1] === y && positions[at + 2] === z) return;
      this.#moved.mark(this.#firstSlot + row);
    }
    positions[at] = x;
    positions[at + 1] = y;
    positions[at + 2] = z;
  }

  setRotation(row: number, x: number, y: number, z: number, w: number): void {
    const rotations = this.#rotations;
    const at = row * ROTATION_LENGTH;
    if (!this.#reshaped.full) {
      if (holds(rotations, at, x, y, z) && rotations[at + 3] === Math.fround(w)) return;
      this.#reshaped.mark(this.#firstSlot + row);
    }
    write(rotations, at, x, y, z);
    rotations[at + 3] = w;
  }

  setScale(row: number, x: number, y: number, z: number): void {
    const at = row * SCALE_LENGTH;
    if (holds(this.#scales, at, x, y, z)) return;
    write(this.#scales, at, x, y, z);
    this.#reshaped.mark(this.#firstSlot + row);
    this.setFlag(row, MIRRORED, x * y * z < 0);
  }

  setShear(row: number, xy: number, xz: number, yz: number): void {
    if (!this.#shears && xy === 0 && xz === 0 && yz === 0) return;
    const shears = this.#shears ??= new Float32Array(PAGE_SLOTS * SHEAR_LENGTH);
    const at = row * SHEAR_LENGTH;
    if (holds(shears, at, xy, xz, yz)) return;
    write(shears, at, xy, xz, yz);
    this.#reshaped.mark(this.#firstSlot + row);
  }

  setFlag(row: number, flag: number, on: boolean): void {
    const flags = on ? this.flags[row] | flag : this.flags[row] & ~flag;
    if (flags === this.flags[row]) return;
    this.flags[row] = flags;
    this.#reassigned.mark(this.#firstSlot + row);
  }

  /** Works out a row's basis from its rotation, scale and shear. */
  resolveBasis(row: number): void {
    const rotations = this.#rotations;
    const x = rotations[row * ROTATION_LENGTH];
    const y = rotations[row * ROTATION_LENGTH + 1];
    const z = rotations[row * ROTATION_LENGTH + 2];
    const w = rotations[row * ROTATION_LENGTH + 3];
    const width = this.#scales[row * SCALE_LENGTH];
    const height = this.#scales[row * SCALE_LENGTH + 1];
    const depth = this.#scales[row * SCALE_LENGTH + 2];
    const shears = this.#shears;
    const xy = shears ? shears[row * SHEAR_LENGTH] : 0;
    const xz = shears ? shears[row * SHEAR_LENGTH + 1] : 0;
    const yz = shears ? shears[row * SHEAR_LENGTH + 2] : 0;

    const { bases } = this;
    const at = row * BASIS_LENGTH;
    // Each step takes one row of the rotation's matrix to the same row of the basis.
    let a = 1 - 2 * (y * y + z * z);
    let b = 2 * (x * y - z * w);
    let c = 2 * (x * z + y * w);
    bases[at] = a * width;
    bases[at + 3] = a * xy + b * height;
    bases[at + 6] = a * xz + b * yz + c * depth;
    a = 2 * (x * y + z * w);
    b = 1 - 2 * (x * x + z * z);
    c = 2 * (y * z - x * w);
    bases[at + 1] = a * width;
    bases[at + 4] = a * xy + b * height;
    bases[at + 7] = a * xz + b * yz + c * depth;
    a = 2 * (x * z - y * w);
    b = 2 * (y * z + x * w);
    c = 1 - 2 * (x * x + y * y);
    bases[at + 2] = a * width;
    bases[at + 5] = a * xy + b * height;
    bases[at + 8] = a * xz + b * yz + c * depth;
  }
}

function holds(column: Float32Array, at: number, x: number, y: number, z: number): boolean {
  return column[at] === Math.fround(x) && column[at + 1] === Math.fround(y) &&
    column[at + 2] === Math.fround(z);
}

function write(column: Float32Array, at: number, x: number, y: number, z: number): void {
  column[at] = x;
  column[at + 1] = y;
  column[at + 2] = z;
}
