import type { Vec3 } from "./vector.ts";

type NumberArray = Uint8Array | Uint32Array | Float32Array | Float64Array;

/** A longer copy of a typed array. */
export function enlarged<T extends NumberArray>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(length);
  larger.set(array);
  return larger;
}

export function vectorAt(array: NumberArray, at: number): Vec3 {
  return [array[at], array[at + 1], array[at + 2]];
}
