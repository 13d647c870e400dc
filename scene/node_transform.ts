import { AFFINE_POSITION as IMPORTED_POSITION, applyBasisAt, writeBasis } from "./basis_columns.ts";
import { type Affine, affineAt, basisShape, type Matrix, type Shape } from "./transform.ts";
import { vectorAt } from "./typed_arrays.ts";
import type { Vec3 } from "./vector.ts";

// V8 folds a module's own constants into its code, but reads an imported one at every use.
const AFFINE_POSITION = IMPORTED_POSITION;
/** Where the position starts in a 4x4 matrix. */
const MATRIX_POSITION = 12;

/** Where each part starts among a node's numbers. An affine is a basis and then a position. */
const WORLD = 0;
/** What rounding took from the world position. Children add it back, so depth adds no error. */
const REMAINDER = 12;
const LOCAL = 15;
const POSITION = LOCAL + AFFINE_POSITION;
const ROTATION = 27;
const SCALE = 31;
const SHEAR = 34;
const NODE_LENGTH = 37;

const IDENTITY = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];
/** The numbers of a new node. */
const UNMOVED = new Float64Array(NODE_LENGTH);
UNMOVED.set(IDENTITY, WORLD);
UNMOVED.set(IDENTITY, LOCAL);
UNMOVED.set([0, 0, 0, 1], ROTATION);
UNMOVED.set([1, 1, 1], SCALE);

/**
 * Nodes that are made together share a block of numbers, so resolving them reads memory in order.
 * A block is collected with the last of its nodes.
 */
const BLOCK_LENGTH = 32 * NODE_LENGTH;
let block = new Float64Array(0);
let blockUsed = 0;

/**
 * A local and a world transform in f64. The local one is always a matrix, and is split into
 * rotation, scale and shear only when one of those is asked for. The writers take checked values,
 * allocate nothing, and say whether anything changed.
 */
export class NodeTransform {
  /** Where its world transform is: a basis and then a position. It may be an ancestor's. */
  worldNumbers: Float64Array;
  worldAt: number;
  /** Its local transform was never changed, so it can share its parent's world transform. */
  #isUnmoved = true;
  private readonly numbers: Float64Array;
  /** Where this node's part of `numbers` starts. */
  private readonly at: number;
  /** Whether the rotation, scale and shear agree with the local matrix. */
  #isSplit = true;

  constructor() {
    if (blockUsed === block.length) {
      block = new Float64Array(BLOCK_LENGTH);
      blockUsed = 0;
    }
    this.numbers = block;
    this.at = blockUsed;
    this.worldNumbers = block;
    this.worldAt = blockUsed + WORLD;
    block.set(UNMOVED, blockUsed);
    blockUsed += NODE_LENGTH;
  }

  /** Writes its local basis and position at `to`. */
  copyLocal(numbers: Float64Array, to: number): void {
    for (let i = 0; i < ROTATION - LOCAL; i++) numbers[to + i] = this.numbers[this.at + LOCAL + i];
  }

  protected readPosition(): Vec3 {
    return vectorAt(this.numbers, this.at + POSITION);
  }

  protected readShape(): Shape {
    this.split();
    const { numbers, at } = this;
    return {
      rotation: [...vectorAt(numbers, at + ROTATION), numbers[at + ROTATION + 3]],
      scale: vectorAt(numbers, at + SCALE),
      shear: vectorAt(numbers, at + SHEAR),
    };
  }

  protected readLocal(): Affine {
    return affineAt(this.numbers, this.at + LOCAL);
  }

  protected readWorld(): Affine {
    return affineAt(this.worldNumbers, this.worldAt);
  }

  protected writePosition(source: ArrayLike<number>, from: number): boolean {
    const changed = replace(this.numbers, this.at + POSITION, source, from);
    if (changed) this.#isUnmoved = false;
    return changed;
  }

  protected writeRotation(q: ArrayLike<number>): boolean {
    this.split();
    const { numbers } = this;
    const at = this.at + ROTATION;
    const changed = replace(numbers, at, q, 0) || numbers[at + 3] !== q[3];
    numbers[at + 3] = q[3];
    if (changed) this.join();
    return changed;
  }

  /** A new scale also ends any shear. */
  protected writeScale(scale: ArrayLike<number>): boolean {
    this.split();
    const scaled = replace(this.numbers, this.at + SCALE, scale, 0);
    const changed = replace(this.numbers, this.at + SHEAR, UNMOVED, SHEAR) || scaled;
    if (changed) this.join();
    return changed;
  }

  protected writeShape(shape: Shape): void {
    this.keepShape(shape);
    this.join();
  }

  protected writeMatrix(m: Matrix): boolean {
    let reshaped = false;
    for (let axis = 0; axis < 3; axis++) {
      if (replace(this.numbers, this.at + LOCAL + axis * 3, m, axis * 4)) reshaped = true;
    }
    if (reshaped) {
      this.#isSplit = false;
      this.#isUnmoved = false;
    }
    return this.writePosition(m, MATRIX_POSITION) || reshaped;
  }

  /** Makes the world transform the local one, after the parent's world transform if there is one. */
  protected writeWorld(parent: NodeTransform | undefined): void {
    if (parent && this.#isUnmoved) {
      this.worldNumbers = parent.worldNumbers;
      this.worldAt = parent.worldAt;
      return;
    }
    const { numbers, at } = this;
    this.worldNumbers = numbers;
    this.worldAt = at + WORLD;
    if (!parent) {
      for (let i = 0; i < REMAINDER; i++) numbers[at + WORLD + i] = numbers[at + LOCAL + i];
      for (let axis = 0; axis < 3; axis++) numbers[at + REMAINDER + axis] = 0;
      return;
    }
    const { worldNumbers: outer, worldAt: from } = parent;
    applyBasisAt(numbers, at + WORLD, outer, from, at + LOCAL);
    for (let axis = 0; axis < 3; axis++) {
      const start = outer[from + AFFINE_POSITION + axis];
      const offset = numbers[at + AFFINE_POSITION + axis] + outer[from + REMAINDER + axis];
      const sum = start + offset;
      numbers[at + AFFINE_POSITION + axis] = sum;
      numbers[at + REMAINDER + axis] = offset - (sum - start);
    }
  }

  private split(): void {
    if (!this.#isSplit) this.keepShape(basisShape(this.readLocal().basis));
  }

  private keepShape({ rotation, scale, shear }: Shape): void {
    this.numbers.set(rotation, this.at + ROTATION);
    this.numbers.set(scale, this.at + SCALE);
    this.numbers.set(shear, this.at + SHEAR);
    this.#isSplit = true;
  }

  private join(): void {
    const { numbers, at } = this;
    this.#isUnmoved = false;
    writeBasis(
      numbers,
      at + LOCAL,
      numbers,
      at + ROTATION,
      numbers,
      at + SCALE,
      numbers,
      at + SHEAR,
    );
  }
}

/** Copies three numbers, and says whether any of them differed. */
function replace(
  numbers: Float64Array,
  at: number,
  source: ArrayLike<number>,
  from: number,
): boolean {
  const x = source[from];
  const y = source[from + 1];
  const z = source[from + 2];
  if (numbers[at] === x && numbers[at + 1] === y && numbers[at + 2] === z) return false;
  numbers[at] = x;
  numbers[at + 1] = y;
  numbers[at + 2] = z;
  return true;
}
