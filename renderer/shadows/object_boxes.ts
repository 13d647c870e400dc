import type { Bounds } from "../../scene/bounds.ts";
import * as contract from "../../scene/snapshot.ts";
import { enlarged, vectorAt } from "../../scene/typed_arrays.ts";
import { add, type Vec3 } from "../../scene/vector.ts";
import type { Silhouette } from "./silhouettes.ts";

// V8 folds a module's own constants into its code, but reads an imported one at every use.
const { BASIS_LENGTH, PAGE_BITS, PAGE_MASK, PAGE_SLOTS } = contract;

/** The bits of an object's role. */
export const CASTS = 1;
export const RECEIVES = 2;

/** A plain object that is this much thinner than it is wide is flat. */
const THIN = 0.05;

/** The box of each object in the world, as it was when it was last read. */
export class ObjectBoxes {
  /** 0 for a slot that has nothing to do with shadows. */
  roles = new Uint8Array(0);
  #isFlat = new Uint8Array(0);
  #positions = new Float64Array(0);
  /** The least and the greatest corner, from the position. */
  #corners = new Float32Array(0);

  reserve(slotCount: number): void {
    if (slotCount <= this.roles.length) return;
    const capacity = Math.ceil(1.25 * slotCount);
    this.roles = enlarged(this.roles, capacity);
    this.#isFlat = enlarged(this.#isFlat, capacity);
    this.#positions = enlarged(this.#positions, 3 * capacity);
    this.#corners = enlarged(this.#corners, 6 * capacity);
  }

  positionOf(slot: number): Vec3 {
    return vectorAt(this.#positions, 3 * slot);
  }

  boxOf(slot: number): Bounds {
    const position = this.positionOf(slot);
    return {
      min: add(position, vectorAt(this.#corners, 6 * slot)),
      max: add(position, vectorAt(this.#corners, 6 * slot + 3)),
    };
  }

  /** The longest edge of its box. */
  sizeOf(slot: number): number {
    const corners = this.#corners;
    const at = 6 * slot;
    return Math.max(
      corners[at + 3] - corners[at],
      corners[at + 4] - corners[at + 1],
      corners[at + 5] - corners[at + 2],
    );
  }

  isFlat(slot: number): boolean {
    return this.#isFlat[slot] === 1;
  }

  hasMoved({ pages }: contract.SceneContents, slot: number): boolean {
    const { positions } = pages[slot >>> PAGE_BITS];
    const at = 3 * (slot & PAGE_MASK);
    const known = this.#positions;
    return positions[at] !== known[3 * slot] || positions[at + 1] !== known[3 * slot + 1] ||
      positions[at + 2] !== known[3 * slot + 2];
  }

  read(
    { pages }: contract.SceneContents,
    slot: number,
    { center, extent, isPlain }: Silhouette,
  ): void {
    const { positions, bases } = pages[slot >>> PAGE_BITS];
    const row = slot & PAGE_MASK;
    const basis = row * BASIS_LENGTH;
    let thinnest = Infinity;
    let widest = 0;
    for (let axis = 0; axis < 3; axis++) {
      const x = bases[basis + axis];
      const y = bases[basis + 3 + axis];
      const z = bases[basis + 6 + axis];
      const middle = x * center[0] + y * center[1] + z * center[2];
      const reach = Math.abs(x) * extent[0] + Math.abs(y) * extent[1] + Math.abs(z) * extent[2];
      this.#positions[3 * slot + axis] = positions[3 * row + axis];
      this.#corners[6 * slot + axis] = middle - reach;
      this.#corners[6 * slot + 3 + axis] = middle + reach;

      const own = basis + 3 * axis;
      const squared = (bases[own] ** 2 + bases[own + 1] ** 2 + bases[own + 2] ** 2) *
        extent[axis] ** 2;
      thinnest = Math.min(thinnest, squared);
      widest = Math.max(widest, squared);
    }
    this.#isFlat[slot] = Number(isPlain && thinnest <= THIN * THIN * widest);
  }

  /** Of the given slots, or else of all. */
  readPositions(scene: contract.SceneContents, slots: Uint32Array | undefined): void {
    if (!slots) return this.#readAllPositions(scene);
    for (const slot of slots) {
      const { positions } = scene.pages[slot >>> PAGE_BITS];
      for (let axis = 0; axis < 3; axis++) {
        this.#positions[3 * slot + axis] = positions[3 * (slot & PAGE_MASK) + axis];
      }
    }
  }

  #readAllPositions({ pages, slotCount }: contract.SceneContents): void {
    pages.forEach(({ positions }, page) => {
      const first = page * PAGE_SLOTS;
      if (first >= slotCount) return;
      this.#positions.set(positions.subarray(0, 3 * (slotCount - first)), 3 * first);
    });
  }

  /** The box around all objects with a role, but for one. In scalars, since it may visit a million. */
  around(role: number, except: number): Bounds | undefined {
    const { roles } = this;
    const positions = this.#positions;
    const corners = this.#corners;
    let minX = Infinity;
    let minY = Infinity;
    let minZ = Infinity;
    let maxX = -Infinity;
    let maxY = -Infinity;
    let maxZ = -Infinity;
    for (let slot = 0, at = 0; slot < roles.length; slot++, at += 6) {
      if (roles[slot] !== role || slot === except) continue;
      const x = positions[3 * slot];
      const y = positions[3 * slot + 1];
      const z = positions[3 * slot + 2];
      if (x + corners[at] < minX) minX = x + corners[at];
      if (y + corners[at + 1] < minY) minY = y + corners[at + 1];
      if (z + corners[at + 2] < minZ) minZ = z + corners[at + 2];
      if (x + corners[at + 3] > maxX) maxX = x + corners[at + 3];
      if (y + corners[at + 4] > maxY) maxY = y + corners[at + 4];
      if (z + corners[at + 5] > maxZ) maxZ = z + corners[at + 5];
    }
    return minX <= maxX ? { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] } : undefined;
  }
}
