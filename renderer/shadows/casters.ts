import type { Bounds } from "../../scene/bounds.ts";
import {
  CASTS_NO_SHADOW,
  HIDDEN,
  PAGE_BITS,
  PAGE_MASK,
  RECEIVES_NO_SHADOW,
  type SceneContents,
} from "../../scene/snapshot.ts";
import type { Vec3 } from "../../scene/vector.ts";
import type { Frustum } from "../world/frustum.ts";
import { touches } from "./boxes.ts";
import { CASTS, ObjectBoxes, RECEIVES } from "./object_boxes.ts";
import { ExtentTracker, type SceneExtent } from "./scene_extent.ts";
import { type Silhouette, Silhouettes, type Triggers } from "./silhouettes.ts";

/** With more changed casters than this in a frame, telling the maps apart is not worth its time. */
const MAX_CHANGES = 256;

/** Follows a scene's objects, to say where shadows can be and where they have changed. */
export class Casters {
  extent: SceneExtent | undefined;
  /** Where the scene's first object stood. Grids start here, so a scene looks the same anywhere. */
  anchor: Vec3 | undefined;
  readonly #silhouettes = new Silhouettes();
  readonly #bySlot: (Silhouette | undefined)[] = [];
  readonly #boxes = new ObjectBoxes();
  readonly #tracker = new ExtentTracker(this.#boxes);
  readonly #unbounded = new Set<number>();
  /** Where casters came and went in this frame. Undefined stands for everywhere. */
  #changes: Bounds[] | undefined;
  #revision = 0;

  update(scene: SceneContents, triggers: Triggers): void {
    this.#changes = [];
    const anyChanged = this.#silhouettes.update(triggers);
    if (!anyChanged && scene.revision === this.#revision) return;
    const { slotCount } = scene;
    const { moved, reshaped, reassigned } = scene.changesSince(this.#revision);
    this.#revision = scene.revision;
    this.#boxes.reserve(slotCount);
    while (this.#bySlot.length < slotCount) this.#bySlot.push(undefined);

    const changeCount = (moved?.length ?? Infinity) + (reshaped?.length ?? Infinity) +
      (reassigned?.length ?? Infinity);
    if (changeCount > MAX_CHANGES) this.#tracker.forgetPlaces();
    if (reshaped && reassigned) {
      for (const slots of [reassigned, reshaped]) for (const slot of slots) this.#read(scene, slot);
      this.#readMoved(scene, moved);
      if (anyChanged) this.#readChanged(scene);
    } else {
      for (let slot = 0; slot < slotCount; slot++) this.#read(scene, slot);
    }
    this.extent = this.#tracker.measure(slotCount, this.#unbounded.size > 0);
  }

  /** Whether a caster has changed within a frustum, in this frame. */
  haveChangedIn(frustum: Frustum): boolean {
    return this.#changes?.some((box) => touches(frustum, box)) ?? true;
  }

  #readChanged(scene: SceneContents): void {
    const bySlot = this.#bySlot;
    const { roles } = this.#boxes;
    let casterCount = 0;
    for (let slot = 0; slot < bySlot.length; slot++) {
      if (bySlot[slot]?.hasChanged && roles[slot] & CASTS) casterCount++;
    }
    if (casterCount > MAX_CHANGES) this.#changeEverywhere();
    for (let slot = 0; slot < bySlot.length; slot++) {
      if (bySlot[slot]?.hasChanged) this.#read(scene, slot);
    }
  }

  /** `slots` is undefined when any object may have moved. */
  #readMoved(scene: SceneContents, slots: Uint32Array | undefined): void {
    const boxes = this.#boxes;
    const count = slots?.length ?? scene.slotCount;
    const isOfNote = this.#tracker.knowsPlaces ? CASTS | RECEIVES : CASTS;
    const noted: number[] = [];
    for (let i = 0; i < count && noted.length <= MAX_CHANGES; i++) {
      const slot = slots ? slots[i] : i;
      if (boxes.roles[slot] & isOfNote && boxes.hasMoved(scene, slot)) noted.push(slot);
    }
    if (noted.length > MAX_CHANGES) this.#changes = undefined;
    else for (const slot of noted) this.#read(scene, slot);
    boxes.readPositions(scene, slots);
  }

  #read(scene: SceneContents, slot: number): void {
    const boxes = this.#boxes;
    const oldRole = boxes.roles[slot];
    const before = this.#boxIfNeeded(slot);
    const silhouette = this.#silhouetteAt(scene, slot);
    const { flags } = scene.pages[slot >>> PAGE_BITS];
    const role = boxes.roles[slot] = silhouette ? roleOf(silhouette, flags[slot & PAGE_MASK]) : 0;
    if (role) {
      boxes.read(scene, slot, silhouette!);
      this.anchor ??= boxes.positionOf(slot);
    }
    const after = this.#boxIfNeeded(slot);
    this.#tracker.note(slot, oldRole, before, after);

    const wasUnbounded = this.#unbounded.size > 0 && this.#unbounded.delete(slot);
    const isUnbounded = (role & CASTS) !== 0 && silhouette!.isUnbounded;
    if (isUnbounded) this.#unbounded.add(slot);
    if (wasUnbounded || isUnbounded) this.#changes = undefined;
    if (!this.#changes) return;
    if (oldRole & CASTS) this.#changes.push(before!);
    if (role & CASTS) this.#changes.push(after!);
    if (this.#changes.length > 2 * MAX_CHANGES) this.#changeEverywhere();
  }

  #changeEverywhere(): void {
    this.#changes = undefined;
    this.#tracker.forgetPlaces();
  }

  /** When many objects change, no box is made for each. */
  #boxIfNeeded(slot: number): Bounds | undefined {
    const role = this.#boxes.roles[slot];
    const isNeeded = this.#tracker.knowsPlaces ? role !== 0 : this.#changes && role & CASTS;
    return isNeeded ? this.#boxes.boxOf(slot) : undefined;
  }

  #silhouetteAt({ appearances }: SceneContents, slot: number): Silhouette | undefined {
    const known = this.#bySlot[slot];
    const appearance = appearances[slot];
    if (known?.appearance === appearance) return known;
    if (known) this.#silhouettes.release(known);
    return this.#bySlot[slot] = appearance && this.#silhouettes.acquire(appearance);
  }
}

function roleOf({ canCast, canReceive }: Silhouette, flags: number): number {
  if (flags & HIDDEN) return 0;
  return (canCast && !(flags & CASTS_NO_SHADOW) ? CASTS : 0) |
    (canReceive && !(flags & RECEIVES_NO_SHADOW) ? RECEIVES : 0);
}
