import { enlarged } from "../../scene/typed_arrays.ts";
import { type Appearance, HIDDEN, MIRRORED, type SceneContents } from "../../scene/snapshot.ts";
import type { Materials } from "../resources/materials.ts";
import type { Meshes } from "../resources/meshes.ts";
import { type Batch, type Batches, VACANT } from "./batches.ts";

/** How to draw an appearance, mirrored or not: a batch and a material record for each submesh. */
interface Recipe {
  readonly appearance: Appearance;
  readonly mirrored: boolean;
  readonly parts: readonly { readonly batch: Batch; readonly material: number }[];
  users: number;
}

/** Keeps each object in the batches that its appearance calls for, and its resources alive. */
export class Members {
  readonly #recipes = [new Map<Appearance, Recipe>(), new Map<Appearance, Recipe>()];
  readonly #unused: Recipe[] = [];
  readonly #recipeOf: (Recipe | undefined)[] = [];
  /** Each slot's index in its first submesh's batch; VACANT while it is hidden. */
  #firstIndex = new Uint32Array(0);
  /** The indices for the other submeshes, which most objects do not have. */
  readonly #otherIndices = new Map<number, number[]>();

  constructor(
    private readonly batches: Batches,
    private readonly meshes: Meshes,
    private readonly materials: Materials,
  ) {}

  /** Follows the scene for the `restyled` slots, or else for all. */
  update(scene: SceneContents, restyled: Uint32Array | undefined): void {
    if (scene.slotCount > this.#firstIndex.length) {
      this.#firstIndex = enlarged(this.#firstIndex, scene.flags.length);
    }
    while (this.#recipeOf.length < scene.slotCount) this.#recipeOf.push(undefined);
    const count = restyled?.length ?? this.#recipeOf.length;
    for (let i = 0; i < count; i++) {
      const slot = restyled ? restyled[i] : i;
      const appearance = slot < scene.slotCount ? scene.appearances[slot] : undefined;
      if (this.#isPlaced(slot, appearance, scene.flags[slot])) continue;
      this.#leave(slot);
      if (appearance) this.#join(slot, appearance, scene.flags[slot]);
    }
    // Only now, so that a mesh which passes from one object to another is not uploaded again.
    for (const recipe of this.#unused.splice(0)) if (recipe.users === 0) this.#discard(recipe);
    if (this.batches.isSparse) this.#rejoinAll(scene);
    this.batches.tidy();
  }

  #rejoinAll(scene: SceneContents): void {
    for (let slot = 0; slot < this.#recipeOf.length; slot++) this.#leave(slot);
    this.batches.reset();
    this.update(scene, undefined);
  }

  /** Often so when a new object takes the slot of one like it, as bullets and particles do. */
  #isPlaced(slot: number, appearance: Appearance | undefined, flags: number): boolean {
    const recipe = this.#recipeOf[slot];
    if (!recipe || recipe.appearance !== appearance) return false;
    const hidden = this.#firstIndex[slot] === VACANT;
    return flags === (recipe.mirrored ? MIRRORED : 0) + (hidden ? HIDDEN : 0);
  }

  #join(slot: number, appearance: Appearance, flags: number): void {
    const mirrored = (flags & MIRRORED) !== 0;
    const recipe = this.#recipes[+mirrored].get(appearance) ?? this.#prepare(appearance, mirrored);
    recipe.users++;
    this.#recipeOf[slot] = recipe;
    this.#firstIndex[slot] = VACANT;
    if (flags & HIDDEN) return;
    const { parts } = recipe;
    this.#firstIndex[slot] = this.batches.insert(parts[0].batch, slot, parts[0].material);
    if (parts.length > 1) this.#joinOthers(slot, recipe);
  }

  #joinOthers(slot: number, { parts }: Recipe): void {
    const others = parts.slice(1).map((it) => this.batches.insert(it.batch, slot, it.material));
    this.#otherIndices.set(slot, others);
  }

  #leave(slot: number): void {
    const recipe = this.#recipeOf[slot];
    if (!recipe) return;
    this.#recipeOf[slot] = undefined;
    if (--recipe.users === 0) this.#unused.push(recipe);
    if (this.#firstIndex[slot] === VACANT) return;
    const { parts } = recipe;
    this.batches.remove(parts[0].batch, this.#firstIndex[slot]);
    if (parts.length === 1) return;
    const others = this.#otherIndices.get(slot)!;
    for (let i = 1; i < parts.length; i++) this.batches.remove(parts[i].batch, others[i - 1]);
    this.#otherIndices.delete(slot);
  }

  #prepare(appearance: Appearance, mirrored: boolean): Recipe {
    const { mesh } = appearance;
    const residents = this.materials.acquire(appearance.materials);
    const parts = residents.map(({ record, style }, submesh) => (
      { batch: this.batches.acquire({ mesh, submesh, style, mirrored }), material: record }
    ));
    this.meshes.acquire(mesh);
    const recipe = { appearance, mirrored, parts, users: 0 };
    this.#recipes[+mirrored].set(appearance, recipe);
    return recipe;
  }

  #discard({ appearance, mirrored, parts }: Recipe): void {
    if (!this.#recipes[+mirrored].delete(appearance)) return;
    for (const { batch } of parts) this.batches.release(batch);
    this.materials.release(appearance.materials);
    this.meshes.release(appearance.mesh);
  }
}
