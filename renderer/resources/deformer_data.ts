/** A deformer as the words that `deform.wgsl` reads. */

import type { Deformer, Surface } from "../../scene/animation/deformer.ts";
import { struct, Words } from "../gpu/struct.ts";

/** It comes before the words, from whose start its offsets count. */
export const DEFORMER = struct("Deformer", {
  vertex_count: "u32",
  /** A position, then a normal if there is room, and then a tangent. */
  vertex_floats: "u32",
  /** For each vertex, this many pairs of a joint and a weight. */
  influence_count: "u32",
  influences_at: "u32",
  /** For each vertex and one more, where its morph entries start; 0 if there are no targets. */
  morph_starts_at: "u32",
  /** An entry is a target and then this many of the offsets: position, normal and tangent. */
  morph_offsets: "u32",
  /** The vectors of one pose: its copy's index, three for each joint, and then the weights. */
  pose_vectors: "u32",
  weights_vector: "u32",
});

/** Where the parts of a vertex start, in floats, and those of a pose, in vectors. */
export const DEFORMER_LAYOUT = {
  NORMAL_AT: 3,
  TANGENT_AT: 6,
  HANDEDNESS_AT: 9,
  JOINTS_AT: 1,
  JOINT_VECTORS: 3,
} as const;
const { JOINTS_AT, JOINT_VECTORS } = DEFORMER_LAYOUT;

const ARRAYS = [["positions", 3], ["normals", 3], ["tangents", 4]] as const;

function arraysOf(surface: Surface): (typeof ARRAYS[number])[] {
  return ARRAYS.filter(([name]) => surface[name]);
}

export function vertexFloats({ rest }: Deformer): number {
  return arraysOf(rest).reduce((sum, [, width]) => sum + width, 0);
}

/** Where the parts of a pose start, and where it ends, in vectors of four floats. */
export function poseLayout({ skinning, targets }: Deformer): { weights: number; end: number } {
  const weights = JOINTS_AT + JOINT_VECTORS * (skinning?.skin.joints.length ?? 0);
  return { weights, end: weights + Math.ceil(targets.length / 4) };
}

/** `reserve` hears the size in bytes before the memory is taken, and may refuse it. */
export function packDeformer(deformer: Deformer, reserve: (bytes: number) => void): Uint32Array {
  const { rest, targets, skinning } = deformer;
  const count = rest.positions.length / 3;
  const floats = vertexFloats(deformer);
  const width = skinning?.influences.width ?? 0;
  const morphs = new Morphs(deformer);
  const influencesAt = count * floats;
  const startsAt = influencesAt + count * width * 2;
  const length = DEFORMER.words + startsAt + (targets.length > 0 ? morphs.countWords() : 0);
  reserve(length * 4);

  const all = new Uint32Array(length);
  const pose = poseLayout(deformer);
  const { at } = DEFORMER;
  all[at.vertex_count] = count;
  all[at.vertex_floats] = floats;
  all[at.influence_count] = width;
  all[at.influences_at] = influencesAt;
  all[at.morph_starts_at] = targets.length > 0 ? startsAt : 0;
  all[at.morph_offsets] = morphs.names.length;
  all[at.pose_vectors] = pose.end;
  all[at.weights_vector] = pose.weights;

  const words = new Words(all.subarray(DEFORMER.words));
  let offset = 0;
  for (const [name, size] of arraysOf(rest)) {
    rest[name]!.forEach((value, index) => {
      words.floats[Math.floor(index / size) * floats + offset + index % size] = value;
    });
    offset += size;
  }
  skinning?.influences.weights.forEach((weight, index) => {
    words.integers[influencesAt + 2 * index] = skinning.influences.joints[index];
    words.floats[influencesAt + 2 * index + 1] = weight;
  });
  if (targets.length > 0) morphs.write(words, startsAt);
  return all;
}

/** A target moves few of a face's vertices, so each vertex lists only the targets that move it. */
class Morphs {
  readonly names: (keyof Surface)[];
  readonly #vertexCount: number;
  /** For each target, its array for each of the names. */
  readonly #arrays: (Float32Array | undefined)[][];

  constructor({ rest, targets }: Deformer) {
    const present = arraysOf(rest).map(([name]) => name);
    const last = present.findLastIndex((name) => targets.some((target) => target[name]));
    this.names = present.slice(0, last + 1);
    this.#vertexCount = rest.positions.length / 3;
    this.#arrays = targets.map((target) => this.names.map((name) => target[name]));
  }

  countWords(): number {
    let entries = 0;
    for (let target = 0; target < this.#arrays.length; target++) {
      for (let vertex = 0; vertex < this.#vertexCount; vertex++) {
        if (this.#moves(target, vertex)) entries++;
      }
    }
    return this.#vertexCount + 1 + entries * (1 + 3 * this.names.length);
  }

  write({ integers, floats }: Words, startsAt: number): void {
    let end = startsAt + this.#vertexCount + 1;
    for (let vertex = 0; vertex < this.#vertexCount; vertex++) {
      integers[startsAt + vertex] = end;
      for (let target = 0; target < this.#arrays.length; target++) {
        if (!this.#moves(target, vertex)) continue;
        integers[end++] = target;
        for (const offsets of this.#arrays[target]) {
          for (let axis = 0; axis < 3; axis++) floats[end++] = offsets?.[vertex * 3 + axis] ?? 0;
        }
      }
    }
    integers[startsAt + this.#vertexCount] = end;
  }

  #moves(target: number, vertex: number): boolean {
    const at = vertex * 3;
    for (const offsets of this.#arrays[target]) {
      if (offsets && (offsets[at] || offsets[at + 1] || offsets[at + 2])) return true;
    }
    return false;
  }
}
