import {
  type Appearance,
  CASTS_NO_SHADOW,
  HIDDEN,
  MIRRORED,
  PAGE_BITS,
  PAGE_MASK,
  RECEIVES_NO_SHADOW,
  type SceneContents,
} from "../../scene/snapshot.ts";
import { enlarged } from "../../scene/typed_arrays.ts";
import { MARKS } from "../shading/structs.ts";
import type { Batch } from "./batch.ts";
import { type Batches, VACANT } from "./batches.ts";
import type { Materials } from "./materials.ts";

/** Where objects of one appearance belong: a batch and a material record for each submesh. */
interface Membership {
  readonly appearance: Appearance;
  readonly mirrored: boolean;
  readonly parts: readonly { readonly batch: Batch; readonly material: number }[];
  users: number;
}

/** Keeps each object in the batches that its appearance calls for. */
export class Members {
  readonly #plain = new Map<Appearance, Membership>();
  readonly #mirrored = new Map<Appearance, Membership>();
  readonly #abandoned: Membership[] = [];
  readonly #bySlot: (Membership | undefined)[] = [];
  /** Each slot's index in its first submesh's batch; VACANT while it is hidden. */
  #firstIndex = new Uint32Array(0);
  /** The flags that each slot was placed with. */
  #flags = new Uint8Array(0);
  /** The indices for the other submeshes, which most objects do not have. */
  readonly #otherIndices = new Map<number, number[]>();

  constructor(private readonly batches: Batches, private readonly materials: Materials) {}

  /** Follows the scene for the given slots, or else for all. */
  update(scene: SceneContents, slots: Uint32Array | undefined): void {
    if (scene.slotCount > this.#firstIndex.length) {
      this.#firstIndex = enlarged(this.#firstIndex, Math.ceil(1.25 * scene.slotCount));
      this.#flags = enlarged(this.#flags, this.#firstIndex.length);
    }
    while (this.#bySlot.length < scene.slotCount) this.#bySlot.push(undefined);
    const count = slots?.length ?? scene.slotCount;
    for (let i = 0; i < count; i++) {
      const slot = slots ? slots[i] : i;
      const appearance = scene.appearances[slot];
      const flags = scene.pages[slot >>> PAGE_BITS].flags[slot & PAGE_MASK];
      if (this.#isPlaced(slot, appearance, flags)) continue;
      this.#leave(slot);
      if (appearance) this.#join(slot, appearance, flags);
    }
    // Only now, so that a batch which passes from one object to another is not made again.
    for (const it of this.#abandoned.splice(0)) if (it.users === 0) this.#discard(it);
    if (this.batches.isSparse) this.#rejoinAll(scene);
    this.batches.tidy();
  }

  /** Lets go of every batch and material. */
  dispose(): void {
    for (const it of [...this.#plain.values(), ...this.#mirrored.values()]) this.#discard(it);
  }

  #rejoinAll(scene: SceneContents): void {
    for (let slot = 0; slot < this.#bySlot.length; slot++) this.#leave(slot);
    this.batches.reset();
    this.update(scene, undefined);
  }

  /** Often so when a new object takes the slot of one like it, as bullets and particles do. */
  #isPlaced(slot: number, appearance: Appearance | undefined, flags: number): boolean {
    const membership = this.#bySlot[slot];
    if (!membership || membership.appearance !== appearance) return false;
    return flags === this.#flags[slot];
  }

  #join(slot: number, appearance: Appearance, flags: number): void {
    const mirrored = (flags & MIRRORED) !== 0;
    const membership = this.#known(mirrored).get(appearance) ?? this.#create(appearance, mirrored);
    membership.users++;
    this.#bySlot[slot] = membership;
    this.#firstIndex[slot] = VACANT;
    this.#flags[slot] = flags;
    if (flags & HIDDEN) return;
    const { parts } = membership;
    const marks = marksOf(flags);
    this.#firstIndex[slot] = this.batches.insert(parts[0].batch, slot, parts[0].material | marks);
    if (parts.length > 1) this.#joinOthers(slot, membership, marks);
  }

  #joinOthers(slot: number, { parts }: Membership, marks: number): void {
    const others = parts.slice(1).map((it) =>
      this.batches.insert(it.batch, slot, it.material | marks)
    );
    this.#otherIndices.set(slot, others);
  }

  #leave(slot: number): void {
    const membership = this.#bySlot[slot];
    if (!membership) return;
    this.#bySlot[slot] = undefined;
    if (--membership.users === 0) this.#abandoned.push(membership);
    if (this.#firstIndex[slot] === VACANT) return;
    const { parts } = membership;
    this.batches.remove(parts[0].batch, this.#firstIndex[slot]);
    if (parts.length === 1) return;
    const others = this.#otherIndices.get(slot)!;
    for (let i = 1; i < parts.length; i++) this.batches.remove(parts[i].batch, others[i - 1]);
    this.#otherIndices.delete(slot);
  }

  #known(mirrored: boolean): Map<Appearance, Membership> {
    return mirrored ? this.#mirrored : this.#plain;
  }

  #create(appearance: Appearance, mirrored: boolean): Membership {
    const { mesh, materials, instances } = appearance;
    const parts = this.materials.acquire(materials).map(({ record, materialClass }, submesh) => ({
      batch: this.batches.acquire({ mesh, submesh, materialClass, mirrored, instances }),
      material: record,
    }));
    const membership = { appearance, mirrored, parts, users: 0 };
    this.#known(mirrored).set(appearance, membership);
    return membership;
  }

  #discard({ appearance, mirrored, parts }: Membership): void {
    if (!this.#known(mirrored).delete(appearance)) return;
    for (const { batch } of parts) this.batches.release(batch);
    this.materials.release(appearance.materials);
  }
}

function marksOf(flags: number): number {
  return (flags & CASTS_NO_SHADOW ? MARKS.castsNoShadow : 0) |
    (flags & RECEIVES_NO_SHADOW ? MARKS.receivesNoShadow : 0);
}
