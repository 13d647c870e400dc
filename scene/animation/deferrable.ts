/** Which clips can be deferred: left for the GPU to sample, so that the CPU need not. */

import { AFFINE_LENGTH, volumeAt } from "../basis_columns.ts";
import { boundsExtent } from "../bounds.ts";
import { length } from "../vector.ts";
import type { ClipBinding } from "./blend.ts";
import { Reach } from "./reach.ts";
import { NODE_LENGTH, type Rig } from "./rig.ts";

/** The most clips that one deferred pose can blend. */
export const MAX_BLENDED = 4;
/** The GPU walks from each joint up to the root. */
const MAX_DEPTH = 64;
/** The most numbers in all of a rig's clips. An index into them must be exact as a 32-bit float. */
const MAX_NUMBERS = 2 ** 23;
/**
 * How far a joint may travel, in radii of the figure. Further out, one box is too loose, and a
 * 32-bit float too coarse.
 */
const MAX_TRAVEL = 32;
/** How many sets of clips are remembered for one rig. */
const MAX_KEPT = 1024;
/** In place of an index: the clip cannot be deferred. */
const REFUSED = -1;

/** Clips that play together. */
export interface ClipSet {
  /** Their indices among the rig's deferrable `bindings`. */
  readonly indices: readonly number[];
  readonly reach: Reach;
}

const known = new WeakMap<Rig, DeferrableClips>();

/** The clips that move nothing of a rig but its skins' joints, and mirror none of those. */
export class DeferrableClips {
  /** Those that have been played. The list only grows. */
  readonly bindings: ClipBinding[] = [];
  /** By a binding's offsets, which all copies of the model share. */
  readonly #indices = new WeakMap<Int32Array, number>();
  readonly #sets = new Map<string, ClipSet | undefined>();
  readonly #isSuited: boolean;
  readonly #radius: number;
  #numberCount = 0;

  static of(rig: Rig): DeferrableClips {
    if (!known.has(rig)) known.set(rig, new DeferrableClips(rig));
    return known.get(rig)!;
  }

  private constructor(private readonly rig: Rig) {
    const depths: number[] = [];
    for (const node of rig.skeleton) depths[node] = (depths[rig.parents[node]] ?? 0) + 1;
    this.#isSuited = rig.skins.length > 0 && depths.every((depth) => depth <= MAX_DEPTH) &&
      rig.skins.every(({ skin: { joints, inverseBinds } }) =>
        joints.every((_, joint) => volumeAt(inverseBinds, joint * AFFINE_LENGTH) >= 0)
      );
    const skinned = rig.meshes.filter(({ skin }) => skin >= 0);
    this.#radius = Math.max(...skinned.map(({ mesh }) => length(boundsExtent(mesh.bounds))));
  }

  /** Undefined if the CPU must sample them. */
  setOf(bindings: readonly ClipBinding[]): ClipSet | undefined {
    if (!this.#isSuited || bindings.length === 0 || bindings.length > MAX_BLENDED) return undefined;
    const indices = bindings.map((binding) => this.#indexOf(binding));
    if (indices.includes(REFUSED)) return undefined;
    const key = indices.join();
    if (!this.#sets.has(key)) {
      if (this.#sets.size === MAX_KEPT) this.#sets.clear();
      const reach = new Reach(this.rig, bindings);
      const fits = !reach.canMirror && reach.farthest <= MAX_TRAVEL * this.#radius;
      this.#sets.set(key, fits ? { indices, reach } : undefined);
    }
    return this.#sets.get(key);
  }

  #indexOf(binding: ClipBinding): number {
    if (!this.#indices.has(binding.offsets)) this.#indices.set(binding.offsets, this.#add(binding));
    return this.#indices.get(binding.offsets)!;
  }

  #add({ curves, offsets }: ClipBinding): number {
    const { nodes, carriers } = this.rig;
    const movesOnlyJoints = offsets.every((offset) => {
      const node = Math.floor(offset / NODE_LENGTH);
      return node < nodes.length && !carriers.has(node);
    });
    const count = curves.reduce(
      (sum, { times, values }) => sum + times.length + values.length,
      nodes.length * NODE_LENGTH,
    );
    const hasRepeats = new Set(offsets).size < offsets.length;
    if (!movesOnlyJoints || hasRepeats || this.#numberCount + count > MAX_NUMBERS) return REFUSED;
    this.#numberCount += count;
    return this.bindings.push({ curves, offsets }) - 1;
  }
}
