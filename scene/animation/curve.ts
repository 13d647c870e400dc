/** A clip's tracks in the form that is quick to sample. Nothing allocates once they are made. */

import { type AnimationClip, type AnimationTrack, widthOf } from "./clip.ts";

/** How a curve is sampled. */
const CONSTANT = 0;
const STEP = 1;
const LINEAR = 2;
const SPHERICAL = 3;
const CUBIC = 4;
export const METHODS = { CONSTANT, STEP, LINEAR, SPHERICAL, CUBIC } as const;

/** Where 1 - cos(angle) is below this, four terms of slerp's series are accurate to 1e-8. */
const NEAR_ANGLE = 0.03;

export interface Curve {
  /** Neighbouring curves with equal times have the very same array. */
  readonly times: Float64Array;
  readonly values: Float64Array;
  readonly width: number;
  readonly isRotation: boolean;
  readonly method: number;
}

const compiled = new WeakMap<AnimationClip, readonly Curve[]>();

/** One curve for each track. They are made when the clip is first played. */
export function curvesOf(clip: AnimationClip): readonly Curve[] {
  if (compiled.has(clip)) return compiled.get(clip)!;
  let times: Float64Array = new Float64Array(0);
  // A file can give one sampler to any number of channels.
  const made = new Map<unknown, { track: AnimationTrack; curve: Curve }>();
  const curves = clip.tracks.map((track) => {
    const earlier = made.get(track.values);
    if (earlier && haveSameCurve(earlier.track, track)) return earlier.curve;
    const isSame = times.length === track.times.length &&
      times.every((time, key) => time === track.times[key]);
    if (!isSame) times = Float64Array.from(track.times);
    const curve = compile(track, times);
    made.set(track.values, { track, curve });
    return curve;
  });
  compiled.set(clip, curves);
  return curves;
}

function haveSameCurve(a: AnimationTrack, b: AnimationTrack): boolean {
  return a.times === b.times && a.interpolation === b.interpolation && a.property === b.property;
}

function compile(track: AnimationTrack, times: Float64Array): Curve {
  const { interpolation, property } = track;
  const width = widthOf(track);
  const values = Float64Array.from(track.values);
  const isRotation = property === "rotation" && width === 4;
  let method = CUBIC;
  if (interpolation !== "cubic") {
    if (isRotation) {
      for (let at = 0; at < values.length; at += 4) normalize(values, at);
    }
    // Exporters key every joint's position and scale, though few of them change.
    if (values.every((value, at) => value === values[at % width])) method = CONSTANT;
    else if (interpolation === "step" || property === "visible") method = STEP;
    else method = isRotation ? SPHERICAL : LINEAR;
  }
  return { times, values, width, isRotation, method };
}

/** Writes each curve's value at a time into `out`, at its offset. */
export function sampleCurves(
  curves: readonly Curve[],
  time: number,
  offsets: Int32Array,
  out: Float64Array,
): void {
  let times: Float64Array | undefined;
  let key = 0;
  let span = 0;
  let t = 0;
  for (let index = 0; index < curves.length; index++) {
    const curve = curves[index];
    const { values, width, method } = curve;
    const to = offsets[index];
    if (curve.times !== times && method !== CONSTANT) {
      times = curve.times;
      key = keyAt(times, time);
      // Before the first key and after the last, the nearest one holds.
      const isBetween = key + 1 < times.length && time > times[key];
      span = isBetween ? times[key + 1] - times[key] : 0;
      t = isBetween ? (time - times[key]) / span : 0;
    }
    let from = method === CONSTANT ? 0 : key * width;
    // A cubic key is an in-tangent, a value and an out-tangent.
    if (method === CUBIC) from = 3 * from + width;
    if (t === 0 || method <= STEP) {
      for (let i = 0; i < width; i++) out[to + i] = values[from + i];
    } else if (method === SPHERICAL) {
      share[0] = t;
      slerp(out, to, values, from, values, from + 4);
    } else if (method === LINEAR) {
      for (let i = 0; i < width; i++) {
        out[to + i] = values[from + i] + t * (values[from + width + i] - values[from + i]);
      }
    } else {
      const towardsNext = t * t * (3 - 2 * t);
      const leaving = span * t * (t - 1) * (t - 1);
      const arriving = span * t * t * (t - 1);
      for (let i = 0, at = from; i < width; i++, at++) {
        out[to + i] = values[at] + towardsNext * (values[at + 3 * width] - values[at]) +
          leaving * values[at + width] + arriving * values[at + 2 * width];
      }
    }
    if (method === CUBIC && curve.isRotation) normalize(out, to);
  }
}

/** The last key at or before a time, or else the first. */
function keyAt(times: Float64Array, time: number): number {
  let low = 0;
  let high = times.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** How far {@link slerp} goes. As an argument, V8 would box it on the heap in every call. */
export const share: Float64Array = new Float64Array(1);

/** Goes {@link share} of the shorter way from one unit quaternion to another. */
export function slerp(
  out: Float64Array,
  to: number,
  a: Float64Array,
  aAt: number,
  b: Float64Array,
  bAt: number,
): void {
  const t = share[0];
  const s = 1 - t;
  const ax = a[aAt];
  const ay = a[aAt + 1];
  const az = a[aAt + 2];
  const aw = a[aAt + 3];
  const bx = b[bAt];
  const by = b[bAt + 1];
  const bz = b[bAt + 2];
  const bw = b[bAt + 3];
  const dot = ax * bx + ay * by + az * bz + aw * bw;
  const gap = Math.abs(dot) - 1;
  let first: number;
  let second: number;
  if (gap > -NEAR_ANGLE) {
    // sin(t angle) / sin(angle) as a series in cos(angle) - 1, which saves an acos and two sines.
    const one = gap * (1 / 3);
    const two = gap * (1 / 10);
    const three = gap * (1 / 21);
    first = s * (1 + (s * s - 1) * one * (1 + (s * s - 4) * two * (1 + (s * s - 9) * three)));
    second = t * (1 + (t * t - 1) * one * (1 + (t * t - 4) * two * (1 + (t * t - 9) * three)));
  } else {
    const angle = Math.acos(gap + 1);
    const sine = Math.sqrt(1 - dot * dot);
    first = Math.sin(s * angle) / sine;
    second = Math.sin(t * angle) / sine;
  }
  if (dot < 0) second = -second;
  out[to] = first * ax + second * bx;
  out[to + 1] = first * ay + second * by;
  out[to + 2] = first * az + second * bz;
  out[to + 3] = first * aw + second * bw;
}

/** A quaternion of zeros becomes no rotation. */
function normalize(values: Float64Array, at: number): void {
  let square = 0;
  for (let i = 0; i < 4; i++) square += values[at + i] * values[at + i];
  const size = Math.sqrt(square);
  for (let i = 0; i < 4; i++) values[at + i] = size > 0 ? values[at + i] / size : Number(i === 3);
}
