import type { Accessor } from "./library.ts";

interface ComponentType {
  readonly bytes: number;
  /** The integer that stands for 1, in the types that can be normalised. */
  readonly unit?: number;
  /** Whether indices may have it. */
  readonly isUnsigned?: boolean;
}

/** By OpenGL's numbers for signed and unsigned bytes and shorts, unsigned ints, and floats. */
export const COMPONENT_TYPES: Readonly<Record<number, ComponentType>> = {
  5120: { bytes: 1, unit: 127 },
  5121: { bytes: 1, unit: 255, isUnsigned: true },
  5122: { bytes: 2, unit: 32767 },
  5123: { bytes: 2, unit: 65535, isUnsigned: true },
  5125: { bytes: 4, isUnsigned: true },
  5126: { bytes: 4 },
};

/** How many components an element of each type has. */
export const COMPONENT_COUNTS = {
  SCALAR: 1,
  VEC2: 2,
  VEC3: 3,
  VEC4: 4,
  MAT2: 4,
  MAT3: 9,
  MAT4: 16,
};

const converted = new WeakMap<Accessor, Float32Array>();

/** An accessor's values as floats. The array is shared, so it must not be changed. */
export function readFloats(accessor: Accessor): Float32Array {
  const stored = accessor.getArray()!;
  if (stored instanceof Float32Array) return stored;
  let floats = converted.get(accessor);
  if (floats) return floats;
  floats = new Float32Array(stored);
  const unit = accessor.getNormalized() && COMPONENT_TYPES[accessor.getComponentType()].unit;
  if (unit) {
    for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i] / unit, -1);
  }
  converted.set(accessor, floats);
  return floats;
}
