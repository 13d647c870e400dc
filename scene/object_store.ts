import { Appearances, materialsFor, type SharedAppearance } from "./appearances.ts";
import { type Bounds, transformBounds, unionBounds } from "./bounds.ts";
import { ChangeLog } from "./change_log.ts";
import { Hierarchy } from "./hierarchy.ts";
import type { Material } from "./material/material.ts";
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
  readonly #interned = new Appearances();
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
    this.pageOf(slot).layoutVersion++;
    this.#freeSlots.push(slot);
    this.changes.reassigned.mark(slot);
  }

  setAppearance(slot: number, mesh: Mesh, materials: Materials): void {
    const previous = this.appearances[slot]!;
    const next = this.#acquire(mesh, materials, previous.instances);
    if (next.instances && lookAlike(next, previous)) return;
    this.#release(previous);
    this.appearances[slot] = next;
    if (next !== previous) this.changes.reassigned.mark(slot);
  }

  /** Brings the pages up to date with flat objects' rotations and scales, and with the nodes. */
  resolve(): void {
    this.#resolveBases();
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

  /** An appearance with instances belongs to one object, so it is not interned. */
  #acquire(mesh: Mesh, materials: Materials, instances: InstanceSource | undefined): Appearance {
    if (!instances) return this.#interned.acquire(mesh, materials);
    return { mesh, materials: materialsFor(mesh, materials), instances };
  }

  #release(appearance: Appearance): void {
    if (!appearance.instances) this.#interned.release(appearance as SharedAppearance);
  }
}

function lookAlike(a: Appearance, b: Appearance): boolean {
  return a.mesh === b.mesh && a.materials.every((material, i) => material === b.materials[i]);
}

/** The boxes around what an appearance draws, in its object's space. */
function boxesOf({ mesh, instances }: Appearance): Bounds[] {
  if (instances) return instances.bounds && instances.count > 0 ? [instances.bounds] : [];
  return mesh.submeshes.filter(({ count }) => count > 0).map(({ bounds }) => bounds);
}
