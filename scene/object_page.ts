import { NO_SHEAR, writeBasis } from "./basis_columns.ts";
import type { ChangeList } from "./change_list.ts";
import type { ChangeLog } from "./change_log.ts";
import * as contract from "./snapshot.ts";
import type { Affine, Shape } from "./transform.ts";
import { vectorAt } from "./typed_arrays.ts";
import type { Quaternion, Vec3 } from "./vector.ts";

// V8 folds a module's own constants into its code, but reads an imported one at every use.
const { BASIS_LENGTH, HIDDEN, MIRRORED, PAGE_SLOTS, POSITION_LENGTH } = contract;
const ROTATION_LENGTH = 4;
const SCALE_LENGTH = 3;
const SHEAR_LENGTH = 3;
const NO_ROTATION = Float64Array.of(0, 0, 0, 1);
const NO_SCALE = Float64Array.of(1, 1, 1);
/** Fewer numbers than this are written one by one, which is quicker than making a view of them. */
const MIN_COPIED = 192;
/** The square of the greatest 32-bit float. */
const MAX_SQUARE = 3.4e38 ** 2;

/**
 * The transforms of neighbouring slots, a column for each part. Its setters take checked values,
 * and mark a slot only if it changes. The system commits no memory to rows that were never used.
 */
export class ObjectPage<Store> implements contract.TransformPage {
  readonly positions: Float64Array = new Float64Array(PAGE_SLOTS * POSITION_LENGTH);
  readonly bases: Float32Array = new Float32Array(PAGE_SLOTS * BASIS_LENGTH);
  readonly flags: Uint8Array = new Uint8Array(PAGE_SLOTS);
  /** Goes up whenever one of its objects is removed, or joins or leaves a hierarchy. */
  layoutVersion = 0;
  readonly #rotations = new Float32Array(PAGE_SLOTS * ROTATION_LENGTH);
  readonly #scales = new Float32Array(PAGE_SLOTS * SCALE_LENGTH);
  /** Made when an object of this page is first sheared. */
  #shears: Float32Array | undefined;
  /** Made when one first joins a hierarchy. A row has 1 if a node writes its basis. */
  #linked: Uint8Array | undefined;
  /** Made when one is first named. */
  #names: (string | undefined)[] | undefined;
  /** A handle reaches its store through its page, which saves a field in each. */
  readonly store: Store;
  readonly #firstSlot: number;
  readonly #moved: ChangeList;
  readonly #reshaped: ChangeList;
  readonly #reassigned: ChangeList;

  constructor(store: Store, firstSlot: number, changes: ChangeLog) {
    this.store = store;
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

  shape(row: number): Shape {
    const shear: Vec3 = this.#shears ? vectorAt(this.#shears, row * SHEAR_LENGTH) : [0, 0, 0];
    return { rotation: this.rotation(row), scale: this.scale(row), shear };
  }

  name(row: number): string {
    return this.#names?.[row] ?? "";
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
    if (this.#linked?.[row]) this.setLinked(row, false);
    this.flags[row] = 0;
    if (this.#names) this.#names[row] = undefined;
    this.setPosition(row, 0, 0, 0);
    this.setRotation(row, NO_ROTATION);
    this.setScale(row, NO_SCALE, NO_SHEAR);
  }

  setName(row: number, name: string): void {
    if (name !== this.name(row)) (this.#names ??= new Array(PAGE_SLOTS))[row] = name;
  }

  /** Hands a row's world transform to a node, or takes it back. */
  setLinked(row: number, linked: boolean): void {
    // A node publishes only what differs from the basis, so that must be current.
    this.resolveBasis(row);
    this.#linked ??= new Uint8Array(PAGE_SLOTS);
    this.#linked[row] = Number(linked);
    this.layoutVersion++;
    if (linked) return;
    // Always marked: the columns may be unchanged, but the node has overwritten the basis since.
    this.#reshaped.mark(this.#firstSlot + row);
    const [x, y, z] = this.scale(row);
    this.setFlag(row, MIRRORED, x * y * z < 0);
  }

  /** Sets a linked row from a basis and a position, which start at `from`. */
  setWorld(row: number, numbers: Float64Array, from: number, visible: boolean): void {
    const xx = numbers[from];
    const xy = numbers[from + 1];
    const xz = numbers[from + 2];
    const yx = numbers[from + 3];
    const yy = numbers[from + 4];
    const yz = numbers[from + 5];
    const zx = numbers[from + 6];
    const zy = numbers[from + 7];
    const zz = numbers[from + 8];
    const x = numbers[from + BASIS_LENGTH];
    const y = numbers[from + BASIS_LENGTH + 1];
    const z = numbers[from + BASIS_LENGTH + 2];
    const squares = (xx * xx + xy * xy + xz * xz) + (yx * yx + yy * yy + yz * yz) +
      (zx * zx + zy * zy + zz * zz) + (x * x + y * y + z * z);
    // Nested transforms can multiply to more than a float holds, and that cannot be drawn.
    if (!(squares < MAX_SQUARE)) return this.setFlag(row, HIDDEN, true);

    const { bases } = this;
    const at = row * BASIS_LENGTH;
    const isSame = !this.#reshaped.full && holds(bases, at, xx, xy, xz) &&
      holds(bases, at + 3, yx, yy, yz) && holds(bases, at + 6, zx, zy, zz);
    if (!isSame) {
      write(bases, at, xx, xy, xz);
      write(bases, at + 3, yx, yy, yz);
      write(bases, at + 6, zx, zy, zz);
      this.#reshaped.mark(this.#firstSlot + row);
    }
    this.setPosition(row, x, y, z);
    const volume = xx * (yy * zz - yz * zy) + xy * (yz * zx - yx * zz) + xz * (yx * zy - yy * zx);
    const kept = this.flags[row] & ~(HIDDEN | MIRRORED);
    this.#setFlags(row, kept | (visible ? 0 : HIDDEN) | (volume < 0 ? MIRRORED : 0));
  }

  setShape(row: number, { rotation, scale, shear }: Shape): void {
    this.setRotation(row, rotation);
    this.setScale(row, scale, shear);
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

  /** Sets `count` rows, from the vectors of `values` at index `first` and after. */
  setPositions(
    row: number,
    count: number,
    values: Float32Array | Float64Array,
    first: number,
  ): void {
    const end = (first + count) * POSITION_LENGTH;
    for (let at = first * POSITION_LENGTH; at < end; at += POSITION_LENGTH, row++) {
      // Once all count as moved, there is nothing left to compare or to mark.
      if (this.#moved.full && end - at >= MIN_COPIED) {
        return this.positions.set(values.subarray(at, end), row * POSITION_LENGTH);
      }
      this.setPosition(row, values[at], values[at + 1], values[at + 2]);
    }
  }

  setRotation(row: number, q: ArrayLike<number>): void {
    const rotations = this.#rotations;
    const at = row * ROTATION_LENGTH;
    if (!this.#reshaped.full) {
      if (holds(rotations, at, q[0], q[1], q[2]) && rotations[at + 3] === Math.fround(q[3])) return;
      this.#reshaped.mark(this.#firstSlot + row);
    }
    write(rotations, at, q[0], q[1], q[2]);
    rotations[at + 3] = q[3];
  }

  setScale(row: number, scale: ArrayLike<number>, shear: ArrayLike<number>): void {
    if (this.#shears || shear !== NO_SHEAR) this.#setShear(row, shear);
    const at = row * SCALE_LENGTH;
    if (holds(this.#scales, at, scale[0], scale[1], scale[2])) return;
    write(this.#scales, at, scale[0], scale[1], scale[2]);
    this.#reshaped.mark(this.#firstSlot + row);
    this.setFlag(row, MIRRORED, scale[0] * scale[1] * scale[2] < 0);
  }

  #setShear(row: number, shear: ArrayLike<number>): void {
    if (!this.#shears && shear[0] === 0 && shear[1] === 0 && shear[2] === 0) return;
    const shears = this.#shears ??= new Float32Array(PAGE_SLOTS * SHEAR_LENGTH);
    const at = row * SHEAR_LENGTH;
    if (holds(shears, at, shear[0], shear[1], shear[2])) return;
    write(shears, at, shear[0], shear[1], shear[2]);
    this.#reshaped.mark(this.#firstSlot + row);
  }

  setFlag(row: number, flag: number, on: boolean): void {
    this.#setFlags(row, on ? this.flags[row] | flag : this.flags[row] & ~flag);
  }

  #setFlags(row: number, flags: number): void {
    if (flags === this.flags[row]) return;
    this.flags[row] = flags;
    this.#reassigned.mark(this.#firstSlot + row);
  }

  /** Works out a flat row's basis from its rotation, scale and shear. */
  resolveBasis(row: number): void {
    if (this.#linked?.[row]) return;
    const shears = this.#shears;
    writeBasis(
      this.bases,
      row * BASIS_LENGTH,
      this.#rotations,
      row * ROTATION_LENGTH,
      this.#scales,
      row * SCALE_LENGTH,
      shears ?? NO_SHEAR,
      shears ? row * SHEAR_LENGTH : 0,
    );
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
