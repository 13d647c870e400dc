/** Mixes clips into one flat array of values. */

import { type Curve, sampleCurves, share, slerp } from "./curve.ts";

/** A clip bound to one player: its curves, and each one's offset among the player's values. */
export interface ClipBinding {
  readonly curves: readonly Curve[];
  readonly offsets: Int32Array;
}

/** A binding with its time and weight at one moment. */
export interface Contribution {
  readonly binding: ClipBinding;
  readonly time: number;
  readonly weight: number;
}

/** The values of the clip that is being added. */
let sampled = new Float64Array(0);
/** The weight that each value has had so far. All are 0 between calls. */
let totals = new Float64Array(0);

/**
 * Makes each value the weighted average of the clips that have it. Where their weights add up to
 * less than 1, the rest value makes up the difference. Values that no clip has are left alone.
 */
export function blend(
  values: Float64Array,
  rest: Float64Array,
  contributions: readonly Contribution[],
): void {
  if (contributions.length === 1 && contributions[0].weight >= 1) {
    const { binding, time } = contributions[0];
    return sampleCurves(binding.curves, time, binding.offsets, values);
  }
  if (totals.length < values.length) {
    sampled = new Float64Array(values.length);
    totals = new Float64Array(values.length);
  }
  for (const contribution of contributions) {
    if (contribution.weight > 0) add(values, contribution);
  }
  for (const { binding } of contributions) addRest(values, rest, binding);
  for (const { binding } of contributions) clearTotals(binding);
}

/** Puts a binding's values back to rest. */
export function restore(values: Float64Array, rest: Float64Array, binding: ClipBinding): void {
  binding.curves.forEach(({ width }, index) => {
    const at = binding.offsets[index];
    values.set(rest.subarray(at, at + width), at);
  });
}

function add(values: Float64Array, { binding, time, weight }: Contribution): void {
  const { curves, offsets } = binding;
  sampleCurves(curves, time, offsets, sampled);
  for (let index = 0; index < curves.length; index++) {
    const { width, isRotation } = curves[index];
    const step = isRotation ? width : 1;
    for (let at = offsets[index]; at < offsets[index] + width; at += step) {
      totals[at] += weight;
      share[0] = weight / totals[at];
      approach(values, at, sampled, step);
    }
  }
}

/** Gives the rest values whatever weight the clips left over. */
function addRest(values: Float64Array, rest: Float64Array, { curves, offsets }: ClipBinding): void {
  for (let index = 0; index < curves.length; index++) {
    const { width, isRotation } = curves[index];
    const step = isRotation ? width : 1;
    for (let at = offsets[index]; at < offsets[index] + width; at += step) {
      // Weights that should add up to 1 may miss it by a rounding.
      if (totals[at] > 1 - 1e-12) continue;
      share[0] = 1 - totals[at];
      totals[at] = 1;
      approach(values, at, rest, step);
    }
  }
}

function clearTotals({ curves, offsets }: ClipBinding): void {
  for (let index = 0; index < curves.length; index++) {
    for (let i = 0; i < curves[index].width; i++) totals[offsets[index] + i] = 0;
  }
}

/** Moves a number, or a quaternion's four, {@link share} of the way to another's. */
function approach(values: Float64Array, at: number, goal: Float64Array, width: number): void {
  if (share[0] === 1) {
    for (let i = at; i < at + width; i++) values[i] = goal[i];
  } else if (width === 4) slerp(values, at, values, at, goal, at);
  else values[at] += share[0] * (goal[at] - values[at]);
}
