/** A rig and its clips as the numbers that `pose.wgsl` reads. Indices are among them as floats. */

import type { ClipBinding } from "../../scene/animation/blend.ts";
import { type Curve, METHODS } from "../../scene/animation/curve.ts";
import { DeferrableClips } from "../../scene/animation/deferrable.ts";
import type { Skin } from "../../scene/animation/deformer.ts";
import { NODE_AT, NODE_LENGTH, type Rig } from "../../scene/animation/rig.ts";
import { AFFINE_LENGTH } from "../../scene/basis_columns.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import type { Scope } from "../gpu/scope.ts";

/**
 * The nodes come first: each is its numbers in the default pose, its shear and its parent. A skin
 * is its origin and then its joints: each a node and an inverse bind. A clip says, for each number
 * of a pose, where the curve that starts at it is, or 0. A curve is its method, its count of keys,
 * where its times are, and then its values.
 */
export const RIG_LAYOUT = {
  ...METHODS,
  POSITION_AT: NODE_AT.position,
  ROTATION_AT: NODE_AT.rotation,
  SCALE_AT: NODE_AT.scale,
  SHEAR_AT: NODE_LENGTH,
  PARENT_AT: NODE_LENGTH + 3,
  NODE_FLOATS: NODE_LENGTH + 4,
  SKIN_JOINTS_AT: 3,
  BIND_AT: 1,
  JOINT_FLOATS: 1 + AFFINE_LENGTH,
  CLIP_FLOATS_PER_NODE: NODE_LENGTH,
  KEY_COUNT_AT: 1,
  TIMES_AT: 2,
  VALUES_AT: 3,
} as const;

/** Rounds down to a 32-bit float, so that a time which is before a key stays before it. */
export function floatTime(time: number): number {
  const nearest = Math.fround(time);
  return nearest <= time ? nearest : Math.fround(nearest - Math.abs(nearest) * 2 ** -24);
}

/** One rig on the GPU, for all its meshes and placements. */
export class RigData {
  readonly buffer: GrowingBuffer;
  readonly skinStarts = new Map<Skin, number>();
  /** For each of the rig's deferrable clips. */
  clipStarts: readonly number[] = [];

  constructor(scope: Scope, readonly rig: Rig) {
    this.buffer = new GrowingBuffer(scope, "animation clips", ["storage"]);
  }

  /** Uploads everything again after a clip is played for the first time. */
  sync(): void {
    const { bindings } = DeferrableClips.of(this.rig);
    if (this.clipStarts.length === bindings.length) return;
    const numbers = new Numbers();
    this.#packSkeleton(numbers);
    const clipStarts = this.#packClips(numbers, bindings);
    // The shader reads four numbers of a value that has three.
    numbers.add([0]);
    const floats = numbers.join();
    this.buffer.reserve(floats.byteLength);
    this.buffer.write(floats);
    this.clipStarts = clipStarts;
  }

  #packSkeleton(numbers: Numbers): void {
    const { parents, rest, shears, skins } = this.rig;
    parents.forEach((parent, node) => {
      numbers.add(rest.subarray(node * NODE_LENGTH, (node + 1) * NODE_LENGTH));
      numbers.add([...shears.subarray(3 * node, 3 * node + 3), parent]);
    });
    for (const { skin, restOrigin } of skins) {
      this.skinStarts.set(skin, numbers.add(restOrigin));
      skin.joints.forEach((node, joint) => {
        const at = joint * AFFINE_LENGTH;
        numbers.add([node, ...skin.inverseBinds.subarray(at, at + AFFINE_LENGTH)]);
      });
    }
  }

  #packClips(numbers: Numbers, bindings: readonly ClipBinding[]): number[] {
    const timeStarts = new Map<Float64Array, number>();
    const addCurve = ({ times, values, width, method }: Curve): number => {
      if (!timeStarts.has(times)) timeStarts.set(times, numbers.add(times.map(floatTime)));
      const keyCount = method === METHODS.CONSTANT ? 1 : times.length;
      const start = numbers.add([method, keyCount, timeStarts.get(times)!]);
      numbers.add(method === METHODS.CONSTANT ? values.subarray(0, width) : values);
      return start;
    };
    return bindings.map(({ curves, offsets }) => {
      const starts = new Float32Array(this.rig.nodes.length * NODE_LENGTH);
      curves.forEach((curve, index) => starts[offsets[index]] = addCurve(curve));
      return numbers.add(starts);
    });
  }
}

/** Arrays that are to lie end to end. */
class Numbers {
  readonly #parts: { start: number; values: ArrayLike<number> }[] = [];
  #length = 0;

  /** Gives where they start. */
  add(values: ArrayLike<number>): number {
    const start = this.#length;
    this.#parts.push({ start, values });
    this.#length += values.length;
    return start;
  }

  join(): Float32Array {
    const all = new Float32Array(this.#length);
    for (const { start, values } of this.#parts) all.set(values, start);
    return all;
  }
}
