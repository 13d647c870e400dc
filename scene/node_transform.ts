import { writeBasis } from "./basis_columns.ts";
import { type Affine, basisShape, type Matrix, type Shape } from "./transform.ts";
import { vectorAt } from "./typed_arrays.ts";
import type { Vec3 } from "./vector.ts";

/** Where each part starts among a node's numbers. An affine is a basis and then a position. */
export const WORLD = 0;
export const AFFINE_POSITION = 9;
const LOCAL = 12;
const POSITION = LOCAL + AFFINE_POSITION;
const ROTATION = 24;
const SCALE = 28;
const SHEAR = 31;
const NODE_LENGTH = 34;
const AFFINE_LENGTH = 12;

const IDENTITY = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];
const UNMOVED = Float64Array.of(...IDENTITY, ...IDENTITY, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0);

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
  readonly numbers: Float64Array;
  /** Where this node's part of `numbers` starts. */
  readonly at: number;
  #isSplit = true;

  constructor() {
    if (blockUsed === block.length) {
      block = new Float64Array(BLOCK_LENGTH);
      blockUsed = 0;
    }
    this.numbers = block;
    this.at = blockUsed;
    block.set(UNMOVED, blockUsed);
    blockUsed += NODE_LENGTH;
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
    return affineAt(this.numbers, this.at + WORLD);
  }

  protected writePosition(x: number, y: number, z: number): boolean {
    return replace(this.numbers, this.at + POSITION, x, y, z);
  }

  protected writeRotation(x: number, y: number, z: number, w: number): boolean {
    this.split();
    const { numbers, at } = this;
    const changed = replace(numbers, at + ROTATION, x, y, z) || numbers[at + ROTATION + 3] !== w;
    numbers[at + ROTATION + 3] = w;
    if (changed) this.join();
    return changed;
  }

  /** A new scale also ends any shear. */
  protected writeScale(x: number, y: number, z: number): boolean {
    this.split();
    const scaled = replace(this.numbers, this.at + SCALE, x, y, z);
    const changed = replace(this.numbers, this.at + SHEAR, 0, 0, 0) || scaled;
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
      const from = axis * 4;
      const to = this.at + LOCAL + axis * 3;
      if (replace(this.numbers, to, m[from], m[from + 1], m[from + 2])) reshaped = true;
    }
    if (reshaped) this.#isSplit = false;
    return this.writePosition(m[12], m[13], m[14]) || reshaped;
  }

  /** Makes the world transform the local one, after the parent's world transform if there is one. */
  protected writeWorld(parent: NodeTransform | undefined): void {
    const { numbers } = this;
    const local = this.at + LOCAL;
    const world = this.at + WORLD;
    if (!parent) {
      for (let i = 0; i < AFFINE_LENGTH; i++) numbers[world + i] = numbers[local + i];
      return;
    }
    const outer = parent.numbers;
    const from = parent.at + WORLD;
    for (let row = 0; row < 3; row++) {
      const a = outer[from + row];
      const b = outer[from + row + 3];
      const c = outer[from + row + 6];
      const to = world + row;
      numbers[to] = a * numbers[local] + b * numbers[local + 1] + c * numbers[local + 2];
      numbers[to + 3] = a * numbers[local + 3] + b * numbers[local + 4] + c * numbers[local + 5];
      numbers[to + 6] = a * numbers[local + 6] + b * numbers[local + 7] + c * numbers[local + 8];
      // The parent's position comes last, so a far one rounds the sum only once.
      numbers[to + 9] = a * numbers[local + 9] + b * numbers[local + 10] + c * numbers[local + 11] +
        outer[from + row + 9];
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

function affineAt(numbers: Float64Array, at: number): Affine {
  return {
    basis: [vectorAt(numbers, at), vectorAt(numbers, at + 3), vectorAt(numbers, at + 6)],
    position: vectorAt(numbers, at + AFFINE_POSITION),
  };
}

/** Writes three numbers, and says whether any of them differed. */
function replace(numbers: Float64Array, at: number, x: number, y: number, z: number): boolean {
  if (numbers[at] === x && numbers[at + 1] === y && numbers[at + 2] === z) return false;
  numbers[at] = x;
  numbers[at + 1] = y;
  numbers[at + 2] = z;
  return true;
}
