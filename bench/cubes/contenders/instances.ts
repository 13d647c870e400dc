import {
  bobHeights,
  BOX_SIZES,
  type CubeGrid,
  type Finish,
  FINISHES,
  KINDS,
  materialOf,
  meshOf,
  phaseOf,
} from "../../../host/scenes/cubes_layout.ts";
import type { Vec3 } from "../../../scene/mod.ts";

/** Where a column-major matrix keeps the height. */
export const MATRIX_Y = 13;

interface Instance {
  readonly index: number;
  readonly position: Vec3;
  readonly size: Vec3;
  readonly finish: Finish;
}

/**
 * The scene rewritten as a single batch, the least that anyone can draw: one unit box and one
 * material, with each object's size and finish among its instance data.
 */
export class Instances {
  readonly #positions: Float32Array;
  /** Pairing by pairing. The grid's own order is back to front, and would shade hidden faces. */
  readonly #order: Uint32Array;
  readonly #restHeights: Float32Array;

  constructor({ count, positions }: CubeGrid) {
    this.#positions = positions;
    this.#order = new Uint32Array(count);
    this.#restHeights = new Float32Array(count);
    for (let pairing = 0, next = 0; pairing < KINDS ** 2; pairing++) {
      for (let index = pairing; index < count; index += KINDS ** 2, next++) {
        this.#order[next] = index;
        this.#restHeights[next] = positions[index * 3 + 1];
      }
    }
  }

  /** A record of `length` numbers for each instance. */
  pack(
    length: number,
    record: (instance: Instance) => ArrayLike<number>,
  ): Float32Array<ArrayBuffer> {
    const records = new Float32Array(this.#order.length * length), all = this.#positions;
    this.#order.forEach((index, instance) => {
      const position: Vec3 = [all[index * 3], all[index * 3 + 1], all[index * 3 + 2]];
      const size = BOX_SIZES[meshOf(index)], finish = FINISHES[materialOf(index)];
      records.set(record({ index, position, size, finish }), instance * length);
    });
    return records;
  }

  matrices(): Float32Array<ArrayBuffer> {
    return this.pack(
      16,
      (
        { position: [x, y, z], size: [width, height, depth] },
      ) => [width, 0, 0, 0, 0, height, 0, 0, 0, 0, depth, 0, x, y, z, 1],
    );
  }

  /** Linear RGB. */
  colors(): Float32Array<ArrayBuffer> {
    return this.pack(3, ({ finish }) => finish.baseColor);
  }

  /** Metalness and roughness. */
  finishes(): Float32Array<ArrayBuffer> {
    return this.pack(2, ({ finish }) => [finish.metallic, finish.roughness]);
  }

  /** Writes only the one number of each record that changes: the height, at `offset`. */
  bob(seconds: number, records: Float32Array, offset: number): void {
    const order = this.#order, restHeights = this.#restHeights;
    const length = records.length / order.length | 0, heights = bobHeights(seconds);
    for (let instance = 0, at = offset; instance < order.length; instance++, at += length) {
      records[at] = restHeights[instance] + heights[phaseOf(order[instance])];
    }
  }
}
