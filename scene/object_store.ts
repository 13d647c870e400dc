import { Appearances, type SharedAppearance } from "./appearances.ts";
import { ChangeList } from "./change_list.ts";
import type { Material } from "./material/material.ts";
import type { Mesh } from "./mesh.ts";
import { POSITION_LENGTH, type SceneChanges, SHAPE_LENGTH } from "./snapshot.ts";
import { type Affine, shapeBasis } from "./transform.ts";
import { enlarged, vectorAt } from "./typed_arrays.ts";

const IDENTITY_SHAPE = Float32Array.of(0, 0, 0, 1, 1, 1, 1, 0, 0, 0);

/** Every object of a scene, in typed arrays indexed by slot, with lists of what changed. */
export class ObjectStore {
  positions = new Float64Array(0);
  shapes = new Float32Array(0);
  flags = new Uint8Array(0);
  readonly appearances: (SharedAppearance | undefined)[] = [];
  readonly moved = new ChangeList();
  readonly reshaped = new ChangeList();
  readonly #restyled = new ChangeList(1);
  readonly #interned = new Appearances();
  readonly #freeSlots: number[] = [];

  get count(): number {
    return this.appearances.length - this.#freeSlots.length;
  }

  add(mesh: Mesh, materials: Material | readonly Material[]): number {
    const appearance = this.#interned.acquire(mesh, materials);
    const slot = this.#freeSlots.pop() ?? this.appearances.length;
    if (slot === this.flags.length) this.#grow(Math.max(64, slot * 2));
    this.appearances[slot] = appearance;
    for (let i = 0; i < POSITION_LENGTH; i++) this.positions[slot * POSITION_LENGTH + i] = 0;
    for (let i = 0, at = slot * SHAPE_LENGTH; i < SHAPE_LENGTH; i++, at++) {
      if (this.shapes[at] === IDENTITY_SHAPE[i]) continue;
      this.shapes[at] = IDENTITY_SHAPE[i];
      this.reshaped.mark(slot);
    }
    this.flags[slot] = 0;
    this.moved.mark(slot);
    this.#restyled.mark(slot);
    return slot;
  }

  remove(slot: number): void {
    this.#interned.release(this.appearances[slot]!);
    this.appearances[slot] = undefined;
    this.#freeSlots.push(slot);
    this.#restyled.mark(slot);
  }

  setAppearance(slot: number, mesh: Mesh, materials: Material | readonly Material[]): void {
    const previous = this.appearances[slot]!;
    this.appearances[slot] = this.#interned.acquire(mesh, materials);
    this.#interned.release(previous);
    if (this.appearances[slot] !== previous) this.#restyled.mark(slot);
  }

  setFlag(slot: number, flag: number, on: boolean): void {
    const flags = on ? this.flags[slot] | flag : this.flags[slot] & ~flag;
    if (flags === this.flags[slot]) return;
    this.flags[slot] = flags;
    this.#restyled.mark(slot);
  }

  /** Hands over the changes since the last call, if there are any. */
  takeChanges(): SceneChanges | undefined {
    const { moved, reshaped } = this, restyled = this.#restyled, { edited } = this.#interned;
    if (moved.isEmpty && reshaped.isEmpty && restyled.isEmpty && edited.size === 0) return;
    const materials = [...edited];
    edited.clear();
    return { moved: moved.take(), reshaped: reshaped.take(), restyled: restyled.take(), materials };
  }

  #grow(capacity: number): void {
    this.positions = enlarged(this.positions, capacity * POSITION_LENGTH);
    this.shapes = enlarged(this.shapes, capacity * SHAPE_LENGTH);
    this.flags = enlarged(this.flags, capacity);
    for (const list of [this.moved, this.reshaped, this.#restyled]) list.resize(capacity);
  }
}

/** The transform of one slot of a store or a snapshot. */
export function slotTransform(
  { positions, shapes }: { positions: Float64Array; shapes: Float32Array },
  slot: number,
): Affine {
  const at = slot * SHAPE_LENGTH;
  return {
    position: vectorAt(positions, slot * POSITION_LENGTH),
    basis: shapeBasis({
      rotation: [...vectorAt(shapes, at), shapes[at + 3]],
      scale: vectorAt(shapes, at + 4),
      shear: vectorAt(shapes, at + 7),
    }),
  };
}
