/** The tree over a scene's objects. It reads the scene's snapshots, as a renderer does. */

import { editClock } from "../edits.ts";
import { type Mesh, meshEdits } from "../mesh.ts";
import {
  type Appearance,
  BASIS_LENGTH,
  HIDDEN,
  PAGE_BITS,
  PAGE_MASK,
  POSITION_LENGTH,
  type SceneContents,
} from "../snapshot.ts";
import type { Ray } from "../view_space.ts";
import { BOX_LENGTH, BoxRay, emptyBox, type Interval, stretchBox } from "./boxes.ts";
import { Bvh } from "./bvh.ts";

/** Its items are the slots. Hidden objects keep their boxes, so that showing one moves nothing. */
export class ObjectTree {
  #scene: SceneContents;
  #editTime = editClock();
  readonly #bvh: Bvh;
  /** Made when a mesh is edited, and dropped when any slot is reassigned. */
  #slotsByMesh: WeakMap<Mesh, number[]> | undefined;

  constructor(scene: SceneContents) {
    this.#scene = scene;
    this.#bvh = new Bvh(scene.slotCount, (slot, boxes, at) => this.#enclose(slot, boxes, at));
  }

  sync(scene: SceneContents): void {
    const { moved, reshaped, reassigned } = scene.changesSince(this.#scene.revision);
    this.#scene = scene;
    if (reassigned?.length !== 0) this.#slotsByMesh = undefined;
    const lists = [moved, reshaped, reassigned, this.#slotsOfEditedMeshes()];
    this.#bvh.grow(scene.slotCount);
    if (lists.includes(undefined)) this.#bvh.refit();
    else for (const slots of lists) this.#bvh.refit(slots);
  }

  /** Visits the visible objects whose boxes a ray enters. `visit` may shorten the interval. */
  trace({ origin, direction }: Ray, interval: Interval, visit: (slot: number) => void): void {
    const ray = new BoxRay(origin, direction, origin);
    const { pages } = this.#scene;
    const box = new Float64Array(BOX_LENGTH);
    this.#bvh.trace(ray, interval, (slot) => {
      if (pages[slot >>> PAGE_BITS].flags[slot & PAGE_MASK] & HIDDEN) return;
      emptyBox(box, 0);
      this.#enclose(slot, box, 0);
      if (ray.entry(box, 0, interval) <= interval.far) visit(slot);
    });
  }

  /** Undefined if too many edits were made to say. */
  #slotsOfEditedMeshes(): number[] | undefined {
    const meshes = meshEdits.edited(this.#editTime);
    this.#editTime = editClock();
    return meshes?.flatMap((mesh) => (this.#slotsByMesh ??= this.#groupSlots()).get(mesh) ?? []);
  }

  #groupSlots(): WeakMap<Mesh, number[]> {
    const groups = new WeakMap<Mesh, number[]>();
    this.#scene.appearances.forEach((appearance, slot) => {
      if (!appearance) return;
      const group = groups.get(appearance.mesh);
      if (group) group.push(slot);
      else groups.set(appearance.mesh, [slot]);
    });
    return groups;
  }

  #enclose(slot: number, boxes: Float64Array, at: number): void {
    const appearance = this.#scene.appearances[slot];
    if (!appearance || !hasSurface(appearance)) return;
    const { min, max } = appearance.deformation?.looseBounds ?? appearance.mesh.bounds;
    const { positions, bases } = this.#scene.pages[slot >>> PAGE_BITS];
    const row = slot & PAGE_MASK;
    for (let axis = 0; axis < 3; axis++) {
      let least = 0;
      let greatest = 0;
      for (let column = 0; column < 3; column++) {
        const factor = bases[row * BASIS_LENGTH + 3 * column + axis];
        least += factor * (factor < 0 ? max : min)[column];
        greatest += factor * (factor < 0 ? min : max)[column];
      }
      const position = positions[row * POSITION_LENGTH + axis];
      stretchBox(boxes, at, axis, position + least, position + greatest);
    }
  }
}

/** Lines and points have no area, and only the GPU knows where its instances are. */
function hasSurface({ mesh, instances }: Appearance): boolean {
  return mesh.topology === "triangles" && !instances;
}
