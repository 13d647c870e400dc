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
import { type Batches, VACANT } from "./batches.ts";
import type { DeformedMeshes } from "./deformed.ts";
import type { Materials } from "./materials.ts";
import { type Membership, Memberships, type Part } from "./memberships.ts";
import type { Pool } from "./pool/pool.ts";
import type { Routes, Totals } from "./pool/routes.ts";

/** Keeps each object in the batches that its appearance calls for. */
export class Members {
  readonly totals: Totals = { triangles: 0, entries: 0, blendedEntries: 0 };
  readonly #memberships: Memberships;
  readonly #abandoned: Membership[] = [];
  readonly #bySlot: (Membership | undefined)[] = [];
  /** Each slot's index in its first submesh's batch; VACANT while it is hidden. */
  #firstIndex = new Uint32Array(0);
  /** The flags that each slot was placed with. */
  #flags = new Uint8Array(0);
  /** The indices for the other submeshes, which most objects do not have. */
  readonly #otherIndices = new Map<number, number[]>();

  constructor(
    private readonly batches: Batches,
    materials: Materials,
    private readonly pool: Pool,
    private readonly routes: Routes,
    private readonly deformed: DeformedMeshes,
  ) {
    this.#memberships = new Memberships(batches, materials, pool, routes, deformed);
  }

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
    this.#discardAbandoned();
    this.#reroute(scene);
    if (this.batches.isSparse) this.#rejoinAll(scene);
    this.batches.tidy();
  }

  /** Lets go of every batch and material. */
  dispose(): void {
    this.#memberships.dispose();
  }

  /** After all have joined, so that a batch which passes from one object to another is not made again. */
  #discardAbandoned(): void {
    for (const it of this.#abandoned.splice(0)) if (it.users === 0) this.#memberships.discard(it);
  }

  /** Moves objects into or out of the pool, if the world has changed so much that some should. */
  #reroute(scene: SceneContents): void {
    const { routes } = this;
    routes.review(this.totals, this.batches.count);
    if (routes.haveChanged) this.#memberships.reconsider();
    routes.haveChanged = false;
    if (!this.#memberships.hasRetired) return;
    this.#bySlot.forEach((membership, slot) => {
      if (membership?.state !== "retired") return;
      this.#leave(slot);
      this.#join(slot, scene.appearances[slot]!, this.#flags[slot]);
    });
    this.#discardAbandoned();
  }

  /** Reviews the routes first, so that few of a large scene's objects are placed twice. */
  #create(appearance: Appearance, mirrored: boolean): Membership {
    this.routes.review(this.totals, this.batches.count);
    return this.#memberships.create(appearance, mirrored);
  }

  #rejoinAll(scene: SceneContents): void {
    for (let slot = 0; slot < this.#bySlot.length; slot++) this.#leave(slot);
    this.batches.reset();
    this.update(scene, undefined);
  }

  /** Often true when a new object takes the slot of one like it, as bullets and particles do. */
  #isPlaced(slot: number, appearance: Appearance | undefined, flags: number): boolean {
    const membership = this.#bySlot[slot];
    if (!membership || membership.appearance !== appearance) return false;
    return flags === this.#flags[slot];
  }

  #join(slot: number, appearance: Appearance, flags: number): void {
    const mirrored = (flags & MIRRORED) !== 0;
    const membership = this.#memberships.find(appearance, mirrored) ??
      this.#create(appearance, mirrored);
    membership.users++;
    this.#bySlot[slot] = membership;
    this.#firstIndex[slot] = VACANT;
    this.#flags[slot] = flags;
    if (flags & HIDDEN) return;
    const { parts } = membership;
    const marks = marksOf(flags);
    if (membership.copy) this.deformed.place(slot, membership.copy);
    this.#count(membership, 1);
    this.#firstIndex[slot] = this.#insert(membership, parts[0], slot, marks);
    if (parts.length > 1) this.#joinOthers(slot, membership, marks);
  }

  #joinOthers(slot: number, membership: Membership, marks: number): void {
    const others = membership.parts.slice(1).map((it) => this.#insert(membership, it, slot, marks));
    this.#otherIndices.set(slot, others);
  }

  #insert(
    { pooled }: Membership,
    { batch, material, shape }: Part,
    slot: number,
    marks: number,
  ): number {
    if (pooled) this.pool.countEntry(shape, 1);
    return this.batches.insert(batch, slot, material | marks, shape);
  }

  #leave(slot: number): void {
    const membership = this.#bySlot[slot];
    if (!membership) return;
    this.#bySlot[slot] = undefined;
    if (--membership.users === 0) this.#abandoned.push(membership);
    if (this.#firstIndex[slot] === VACANT) return;
    const { parts, pooled } = membership;
    this.#count(membership, -1);
    if (pooled) {
      for (const { shape } of parts) this.pool.countEntry(shape, -1);
    }
    this.batches.remove(parts[0].batch, this.#firstIndex[slot]);
    if (parts.length === 1) return;
    const others = this.#otherIndices.get(slot)!;
    for (let i = 1; i < parts.length; i++) this.batches.remove(parts[i].batch, others[i - 1]);
    this.#otherIndices.delete(slot);
  }

  #count({ triangles, parts, blendedParts }: Membership, change: 1 | -1): void {
    const { totals } = this;
    totals.triangles += change * triangles;
    totals.entries += change * parts.length;
    totals.blendedEntries += change * blendedParts;
  }
}

function marksOf(flags: number): number {
  return (flags & CASTS_NO_SHADOW ? MARKS.castsNoShadow : 0) |
    (flags & RECEIVES_NO_SHADOW ? MARKS.receivesNoShadow : 0);
}
