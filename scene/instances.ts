import type { Bounds } from "./bounds.ts";
import { requireFloats, SceneError } from "./error.ts";
import { GpuBuffer } from "./gpu_buffer.ts";
import type { ObjectOptions } from "./node.ts";
import type { InstanceSource } from "./snapshot.ts";

/**
 * Where an object's instances are, and where the object stands. Each instance is in the object's
 * own space, and starts with these 48 bytes:
 *
 * ```wgsl
 * struct Instance { position: vec3f, scale: f32, rotation: vec4f, color: vec4f }
 * ```
 */
export interface InstancesOptions extends ObjectOptions {
  /** Holds the instances, from its first byte. */
  readonly buffer: GpuBuffer;
  /** How many are drawn; by default as many as the buffer holds. */
  readonly count?: number;
  /** Bytes from one to the next: 48, or a larger multiple of 16 to keep fields of your own. */
  readonly stride?: number;
  /** A box around all that is drawn, in the object's space. Without it they are never culled. */
  readonly bounds?: Bounds;
}

export const INSTANCES_OPTIONS: readonly string[] = ["buffer", "count", "stride", "bounds"];

const INSTANCE_BYTES = 48;

/** The checked instances of one object. */
export class InstanceSet implements InstanceSource {
  readonly buffer: GpuBuffer;
  readonly stride: number;
  readonly bounds: Bounds | undefined;
  readonly #capacity: number;
  #count = 0;

  constructor(options: InstancesOptions) {
    if (!(options?.buffer instanceof GpuBuffer)) refuse("give a GpuBuffer as their buffer");
    const { buffer, stride = INSTANCE_BYTES, bounds } = options;
    if (!(Number.isInteger(stride) && stride >= INSTANCE_BYTES && stride % 16 === 0)) {
      refuse(`their stride is ${stride}; give a multiple of 16 of at least ${INSTANCE_BYTES}`);
    }
    if (buffer.size < stride) {
      refuse(`buffer "${buffer.name}" has ${buffer.size} bytes, and one instance takes ${stride}`);
    }
    this.buffer = buffer;
    this.stride = stride;
    this.bounds = bounds && checkedBounds(bounds);
    this.#capacity = Math.floor(buffer.size / stride);
    this.count = options.count ?? this.#capacity;
  }

  get count(): number {
    return this.#count;
  }

  set count(count: number) {
    if (!(Number.isInteger(count) && count >= 0 && count <= this.#capacity)) {
      throw new SceneError(
        "invalid-value",
        `Cannot draw ${count} instances: give a whole number from 0 to the ${this.#capacity} ` +
          `that buffer "${this.buffer.name}" holds`,
      );
    }
    this.#count = count;
  }
}

function checkedBounds({ min, max }: Bounds): Bounds {
  requireFloats("the least corner of instances' bounds", min, 3);
  requireFloats("the greatest corner of instances' bounds", max, 3);
  if (min.some((least, axis) => least > max[axis])) {
    refuse(`their bounds' min [${min}] exceeds the max [${max}]`);
  }
  return { min: [...min], max: [...max] };
}

function refuse(cause: string): never {
  throw new SceneError("invalid-value", `Cannot add instances: ${cause}`);
}
