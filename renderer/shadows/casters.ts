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
import { perAxis, touches } from "./boxes.ts";
import { CASTS, ObjectBoxes, RECEIVES } from "./object_boxes.ts";
import { ExtentTracker, type SceneExtent } from "./scene_extent.ts";
import { type Silhouette, Silhouettes, type Stirrings } from "./silhouettes.ts";

/** With more changed boxes than this in a frame, telling the maps apart is not worth its time. */
const MOST_CHANGES = 512;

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

  update(scene: SceneContents, stirrings: Stirrings): void {
    this.#changes = [];
    const anyStirred = this.#silhouettes.update(stirrings);
    if (!anyStirred && scene.revision === this.#revision) return;
    const { slotCount } = scene;
    const { moved, reshaped, reassigned } = scene.changesSince(this.#revision);
    this.#revision = scene.revision;
    this.#boxes.reserve(slotCount);
    while (this.#bySlot.length < slotCount) this.#bySlot.push(undefined);

    if (reshaped && reassigned) {
      for (const slots of [reassigned, reshaped]) for (const slot of slots) this.#read(scene, slot);
      if (moved) { for (const slot of moved) this.#readIfMoved(scene, slot); }
      else this.#findMoved(scene);
      if (anyStirred) this.#readStirred(scene);
    } else for (let slot = 0; slot < slotCount; slot++) this.#read(scene, slot);
    this.extent = this.#tracker.measure(slotCount, this.#unbounded.size > 0);
  }

  /** Whether a caster has changed within a frustum, in this frame. */
  haveChangedIn(frustum: Frustum): boolean {
    return this.#changes?.some((box) => touches(frustum, box)) ?? true;
  }

  #readStirred(scene: SceneContents): void {
    const bySlot = this.#bySlot;
    for (let slot = 0; slot < bySlot.length; slot++) {
      if (bySlot[slot]?.hasChanged) this.#read(scene, slot);
    }
  }

  #findMoved(scene: SceneContents): void {
    this.#tracker.forgetPlaces();
    const { roles } = this.#boxes;
    for (let slot = 0; slot < scene.slotCount && this.#changes; slot++) {
      if (roles[slot] & CASTS) this.#readIfMoved(scene, slot);
    }
    this.#boxes.readAllPositions(scene);
  }

  #readIfMoved(scene: SceneContents, slot: number): void {
    if (this.#boxes.hasMoved(scene, slot)) this.#read(scene, slot);
  }

  #read(scene: SceneContents, slot: number): void {
    const boxes = this.#boxes;
    const oldRole = boxes.roles[slot];
    const before = oldRole && this.#changes ? boxes.boxOf(slot) : undefined;
    const silhouette = this.#silhouetteAt(scene, slot);
    const { flags, positions } = scene.pages[slot >>> PAGE_BITS];
    const role = boxes.roles[slot] = silhouette ? roleOf(silhouette, flags[slot & PAGE_MASK]) : 0;
    if (role) boxes.read(scene, slot, silhouette!);
    if (role) this.anchor ??= perAxis((axis) => positions[3 * (slot & PAGE_MASK) + axis]);
    this.#tracker.noteShape(slot, oldRole);

    const wasUnbounded = this.#unbounded.size > 0 && this.#unbounded.delete(slot);
    const isUnbounded = (role & CASTS) !== 0 && silhouette!.isUnbounded;
    if (isUnbounded) this.#unbounded.add(slot);
    if (wasUnbounded || isUnbounded) this.#changes = undefined;
    if (!this.#changes) return this.#tracker.forgetPlaces();

    const after = role ? boxes.boxOf(slot) : undefined;
    this.#tracker.noteMove(slot, oldRole, before, after);
    if (oldRole & CASTS) this.#changes.push(before!);
    if (role & CASTS) this.#changes.push(after!);
    if (this.#changes.length > MOST_CHANGES) this.#changes = undefined;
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
