import type { Accessor } from "./library.ts";

/** The integer that stands for 1 in a normalised accessor, by component type. */
const UNITS: Readonly<Record<number, number>> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535 };

const converted = new WeakMap<Accessor, Float32Array>();

/** An accessor's values as floats. The array is shared, so it must not be changed. */
export function readFloats(accessor: Accessor): Float32Array {
  const stored = accessor.getArray()!;
  if (stored instanceof Float32Array) return stored;
  let floats = converted.get(accessor);
  if (floats) return floats;
  floats = new Float32Array(stored);
  const unit = accessor.getNormalized() && UNITS[accessor.getComponentType()];
  if (unit) { for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i] / unit, -1); }
  converted.set(accessor, floats);
  return floats;
}
