import type { Vec3 } from "../../../scene/mod.ts";
import { box } from "../stages/shapes.ts";
import {
  bobHeights,
  numbered,
  phaseOf,
  positionOf,
  type Shape,
  type Stage,
  type Surface,
} from "../stages/stage.ts";

/** Where a column-major matrix keeps the height. */
export const MATRIX_Y = 13;

const UNIT: Vec3 = [1, 1, 1];

interface Instance {
  readonly object: number;
  readonly position: Vec3;
  readonly size: Vec3;
  readonly surface: Surface;
}

/**
 * A stage rewritten as the fewest instanced draws: one for each shape, or one for all boxes. They
 * share a material, and each object's size and surface are among its instance data.
 */
export function instancesOf(stage: Stage): Instances[] {
  const { shapeOf, surfaceOf } = stage;
  // Sorted by mesh and material. A grid's own order is back to front, and would shade hidden faces.
  const order = numbered(stage.count, (object) => object)
    .sort((a, b) => surfaceOf[a] - surfaceOf[b] || shapeOf[a] - shapeOf[b] || a - b);
  if (stage.boxSizes) return [new Instances(stage, box(UNIT), order)];
  return stage.shapes
    .map((shape, nth) => new Instances(stage, shape, order.filter((at) => shapeOf[at] === nth)))
    .filter(({ count }) => count > 0);
}

/** The objects of one instanced draw. */
class Instances {
  readonly shape: Shape;
  readonly count: number;
  readonly #stage: Stage;
  readonly #order: Uint32Array;
  readonly #restHeights: Float32Array;

  constructor(stage: Stage, shape: Shape, order: Uint32Array) {
    this.shape = shape;
    this.count = order.length;
    this.#stage = stage;
    this.#order = order;
    this.#restHeights = new Float32Array(order.length)
      .map((_, instance) => stage.positions[order[instance] * 3 + 1]);
  }

  /** A record of `length` numbers for each instance. */
  pack(
    length: number,
    record: (instance: Instance) => ArrayLike<number>,
  ): Float32Array<ArrayBuffer> {
    const stage = this.#stage;
    const records = new Float32Array(this.count * length);
    this.#order.forEach((object, instance) => {
      const position = positionOf(stage, object);
      const size = stage.boxSizes?.[stage.shapeOf[object]] ?? UNIT;
      const surface = stage.surfaces[stage.surfaceOf[object]];
      records.set(record({ object, position, size, surface }), instance * length);
    });
    return records;
  }

  matrices(): Float32Array<ArrayBuffer> {
    return this.pack(16, ({ position: [x, y, z], size: [width, height, depth] }) => {
      return [width, 0, 0, 0, 0, height, 0, 0, 0, 0, depth, 0, x, y, z, 1];
    });
  }

  /** Linear RGB. */
  colors(): Float32Array<ArrayBuffer> {
    return this.pack(3, ({ surface }) => surface.baseColor);
  }

  /** Metalness and roughness. */
  finishes(): Float32Array<ArrayBuffer> {
    return this.pack(2, ({ surface }) => [surface.metallic, surface.roughness]);
  }

  /** Writes only the one number of each record that changes: the height, at `offset`. */
  bob(seconds: number, records: Float32Array, offset: number): void {
    const order = this.#order;
    const restHeights = this.#restHeights;
    const length = records.length / order.length | 0;
    const heights = bobHeights(seconds);
    for (let instance = 0, at = offset; instance < order.length; instance++, at += length) {
      records[at] = restHeights[instance] + heights[phaseOf(order[instance])];
    }
  }
}
