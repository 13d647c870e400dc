import type { Deformation } from "./animation/deformation.ts";
import { Timeline } from "./animation/timeline.ts";
import { Appearances, materialsFor, type SharedAppearance } from "./appearances.ts";
import { type Bounds, transformBounds, unionBounds } from "./bounds.ts";
import { ChangeLog } from "./change_log.ts";
import { Hierarchy } from "./hierarchy.ts";
import type { Material } from "./material/material.ts";
import { isShadowCatcher } from "./material/shadow_catcher.ts";
import type { Mesh } from "./mesh.ts";
import type { SceneNode } from "./node.ts";
import { ObjectPage } from "./object_page.ts";
import { type Appearance, HIDDEN, type InstanceSource, PAGE_BITS, PAGE_MASK } from "./snapshot.ts";

type Materials = Material | readonly Material[];

/** Every object of a scene, by slot: its transform in a page, its appearance, and what changed. */
export class ObjectStore {
  readonly pages: ObjectPage<ObjectStore>[] = [];
  readonly appearances: (Appearance | undefined)[] = [];
  /** What users know each slot by. */
  readonly handles: (SceneNode | undefined)[] = [];
  readonly hierarchy: Hierarchy = new Hierarchy();
  readonly changes: ChangeLog = new ChangeLog();
  readonly timeline: Timeline = new Timeline();
  readonly #interned = new Appearances();
  /** By slot. An object keeps its pose while it has another mesh, since it may get its own back. */
  readonly #deformations = new Map<number, Deformation>();
  readonly #freeSlots: number[] = [];
  #capacity = 0;

  get count(): number {
    return this.appearances.length - this.#freeSlots.length;
  }

  pageOf(slot: number): ObjectPage<ObjectStore> {
    return this.pages[slot >>> PAGE_BITS];
  }

  /** Fills a slot with an object at the origin. */
  add(mesh: Mesh, materials: Materials, instances?: InstanceSource): number {
    const appearance = this.#acquire(mesh, materials, instances);
    const slot = this.#freeSlots.pop() ?? this.#newSlot();
    this.appearances[slot] = appearance;
    this.pageOf(slot).reset(slot & PAGE_MASK);
    this.changes.reassigned.mark(slot);
    return slot;
  }

  remove(slot: number): void {
    this.#release(this.appearances[slot]!);
    this.appearances[slot] = undefined;
    this.handles[slot] = undefined;
    if (this.#deformations.size > 0) this.#deformations.delete(slot);
    this.pageOf(slot).layoutVersion++;
    this.#freeSlots.push(slot);
    this.changes.reassigned.mark(slot);
  }

  setAppearance(slot: number, mesh: Mesh, materials: Materials): void {
    const previous = this.appearances[slot]!;
    const kept = this.#deformations.get(slot);
    const deformation = kept?.source === mesh ? kept : undefined;
    const next = this.#acquire(mesh, materials, previous.instances, deformation);
    if (!isUnique(next) || !lookAlike(next, previous)) this.#replace(slot, next);
  }

  /** Has an object drawn in a pose of its mesh. Call it again when the pose's winding changes. */
  deform(slot: number, deformation: Deformation): void {
    const { mesh, materials } = this.appearances[slot]!;
    this.#deformations.set(slot, deformation);
    if (mesh === deformation.source) this.#replace(slot, { mesh, materials, deformation });
  }

  /** Brings the pages up to date with flat objects' rotations and scales, the poses and the nodes. */
  resolve(): void {
    this.#resolveBases();
    this.timeline.refresh();
    this.hierarchy.publish();
  }

  /** The box around the visible objects. */
  bounds(): Bounds | undefined {
    this.resolve();
    let all: Bounds | undefined;
    this.appearances.forEach((appearance, slot) => {
      const page = this.pageOf(slot);
      const row = slot & PAGE_MASK;
      if (!appearance || page.flags[row] & HIDDEN) return;
      if (appearance.materials.every(isShadowCatcher)) return;
      const transform = page.transform(row);
      for (const box of boxesOf(appearance)) {
        all = unionBounds(all, transformBounds(box, transform));
      }
    });
    return all;
  }

  #resolveBases(): void {
    const { pages } = this;
    const slots = this.changes.reshaped.pending;
    const count = slots ? slots.length : this.appearances.length;
    for (let i = 0; i < count; i++) {
      const slot = slots ? slots[i] : i;
      pages[slot >>> PAGE_BITS].resolveBasis(slot & PAGE_MASK);
    }
  }

  #newSlot(): number {
    const slot = this.appearances.length;
    if ((slot & PAGE_MASK) === 0) this.pages.push(new ObjectPage(this, slot, this.changes));
    if (slot === this.#capacity) {
      this.#capacity = Math.max(64, slot * 2);
      this.changes.grow(this.#capacity);
    }
    return slot;
  }

  #acquire(
    mesh: Mesh,
    materials: Materials,
    instances: InstanceSource | undefined,
    deformation?: Deformation,
  ): Appearance {
    if (!instances && !deformation) return this.#interned.acquire(mesh, materials);
    return { mesh, materials: materialsFor(mesh, materials), instances, deformation };
  }

  #replace(slot: number, next: Appearance): void {
    const previous = this.appearances[slot]!;
    this.#release(previous);
    this.appearances[slot] = next;
    if (next !== previous) this.changes.reassigned.mark(slot);
  }

  #release(appearance: Appearance): void {
    if (!isUnique(appearance)) this.#interned.release(appearance as SharedAppearance);
  }
}

/** An appearance with instances or a deformation belongs to one object, so it is not interned. */
function isUnique({ instances, deformation }: Appearance): boolean {
  return instances !== undefined || deformation !== undefined;
}

function lookAlike(a: Appearance, b: Appearance): boolean {
  return a.mesh === b.mesh && a.materials.every((material, i) => material === b.materials[i]);
}

/** The boxes around what an appearance draws, in its object's space. */
function boxesOf({ mesh, instances, deformation }: Appearance): Bounds[] {
  if (deformation) return [deformation.bounds];
  if (instances) return instances.bounds && instances.count > 0 ? [instances.bounds] : [];
  return mesh.submeshes.filter(({ count }) => count > 0).map(({ bounds }) => bounds);
}
