import { MAX_BLENDED } from "../../scene/animation/deferrable.ts";
import type { DeferredPose } from "../../scene/animation/deferred_pose.ts";
import type { Deformer, Skin } from "../../scene/animation/deformer.ts";
import { enlarged } from "../../scene/typed_arrays.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import type { Scope } from "../gpu/scope.ts";
import { struct, Words } from "../gpu/struct.ts";
import { poseLayout } from "../resources/deformer_data.ts";
import { floatTime, type RigData } from "../resources/rig_data.ts";

/** It comes before the requests. */
export const POSE_JOB = struct("PoseJob", {
  skin_at: "u32",
  joint_count: "u32",
  request_floats: "u32",
  /** The poses before this one came from the CPU. */
  first_pose: "u32",
  pose_vectors: "u32",
});

/** A clip that a pose blends. `start` is where the rig has it. */
const PLAYED = struct("Played", { start: "f32", time: "f32", weight: "f32" });

/** A request is its copy's index, then the clips that it plays, and then the morph weights. */
export const REQUEST_LAYOUT = {
  PLAYED_AT: 1,
  PLAYED_FLOATS: PLAYED.words,
  TIME_AT: PLAYED.at.time,
  WEIGHT_AT: PLAYED.at.weight,
  MORPH_WEIGHTS_AT: 1 + MAX_BLENDED * PLAYED.words,
} as const;
const { PLAYED_AT, PLAYED_FLOATS, TIME_AT, WEIGHT_AT, MORPH_WEIGHTS_AT } = REQUEST_LAYOUT;
const HEADER = POSE_JOB.words;

/** The deferred poses of one mesh that the pose pass has to work out in this frame. */
export class PoseRequests {
  readonly buffer: GrowingBuffer;
  readonly skin: Skin;
  count = 0;
  readonly #poseVectors: number;
  readonly #targetCount: number;
  readonly #requestFloats: number;
  #staged = Words.of(0);

  constructor(scope: Scope, deformer: Deformer, readonly rig: RigData) {
    this.buffer = new GrowingBuffer(scope, "clip times", ["storage"]);
    this.skin = deformer.skinning!.skin;
    const layout = poseLayout(deformer);
    this.#poseVectors = layout.end;
    this.#targetCount = deformer.targets.length;
    this.#requestFloats = MORPH_WEIGHTS_AT + 4 * (layout.end - layout.weights);
  }

  clear(): void {
    this.count = 0;
  }

  add(copy: number, { contributions, clips }: DeferredPose, morphWeights: Float32Array): void {
    if (this.count === 0) this.rig.sync();
    const start = HEADER + this.count++ * this.#requestFloats;
    const end = start + this.#requestFloats;
    if (end > this.#staged.floats.length) {
      this.#staged = new Words(enlarged(this.#staged.integers, 2 * end));
    }
    const { floats } = this.#staged;
    floats[start] = copy;
    for (let index = 0; index < MAX_BLENDED; index++) {
      const at = start + PLAYED_AT + index * PLAYED_FLOATS;
      if (index < contributions.length) {
        floats[at] = this.rig.clipStarts[clips.indices[index]];
        floats[at + TIME_AT] = floatTime(contributions[index].time);
        floats[at + WEIGHT_AT] = contributions[index].weight;
      } else floats[at + WEIGHT_AT] = 0;
    }
    if (this.#targetCount > 0) floats.set(morphWeights, start + MORPH_WEIGHTS_AT);
  }

  upload(firstPose: number): void {
    if (this.count === 0) return;
    const { integers } = this.#staged;
    const { at } = POSE_JOB;
    integers[at.skin_at] = this.rig.skinStarts.get(this.skin)!;
    integers[at.joint_count] = this.skin.joints.length;
    integers[at.request_floats] = this.#requestFloats;
    integers[at.first_pose] = firstPose;
    integers[at.pose_vectors] = this.#poseVectors;
    const used = integers.subarray(0, HEADER + this.count * this.#requestFloats);
    this.buffer.reserve(used.byteLength);
    this.buffer.write(used);
  }
}
