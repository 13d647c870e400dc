/** Where in a scene shadows can be, which is what their maps are fitted to. */

import { type Bounds, unionBounds } from "../../scene/bounds.ts";
import { unionOf } from "./boxes.ts";
import { CASTS, type ObjectBoxes, RECEIVES } from "./object_boxes.ts";

export interface SceneExtent {
  /** Every shadow is cast by something in this box, or falls on something in it. */
  readonly core: Bounds;
  /** Around all casters and receivers. */
  readonly whole: Bounds;
  /** False if some caster may reach outside its box. */
  readonly isBounded: boolean;
  /** In metres, of the median caster and the largest. */
  readonly typicalSize: number;
  readonly largestSize: number;
}

const ROLES = [CASTS, RECEIVES, CASTS | RECEIVES];
const SIZE_SAMPLES = 31;
const NONE = -1;

/** The slot with the greatest size. It searches again only after that one has shrunk. */
class Largest {
  #slot = NONE;
  #size = 0;
  #isKnown = true;

  constructor(private readonly sizeOf: (slot: number) => number) {}

  consider(slot: number): void {
    const size = this.sizeOf(slot);
    if (slot === this.#slot && size < this.#size) this.#isKnown = false;
    if (size <= this.#size) return;
    this.#slot = slot;
    this.#size = size;
  }

  among(slotCount: number): number {
    if (this.#isKnown) return this.#slot;
    this.#slot = NONE;
    this.#size = 0;
    for (let slot = 0; slot < slotCount; slot++) this.consider(slot);
    this.#isKnown = true;
    return this.#slot;
  }
}

/**
 * Keeps the extent as objects change. The largest flat object is the floor. It cannot shadow itself,
 * so it is left out of the core, and a vast floor costs a small model no sharpness.
 */
export class ExtentTracker {
  readonly #floors: Largest;
  readonly #casters: Largest;
  #floor = NONE;
  /** For each role, how many objects have it, and the box around them all but the floor. */
  readonly #counts = [0, 0, 0, 0];
  readonly #totals: (Bounds | undefined)[] = [];
  #areTotalsKnown = false;

  constructor(private readonly boxes: ObjectBoxes) {
    this.#floors = new Largest((slot) =>
      boxes.roles[slot] !== 0 && boxes.isFlat(slot) ? boxes.sizeOf(slot) : 0
    );
    this.#casters = new Largest((slot) => boxes.roles[slot] & CASTS ? boxes.sizeOf(slot) : 0);
  }

  /** Whether it follows each object's box. Otherwise it will visit them all. */
  get knowsPlaces(): boolean {
    return this.#areTotalsKnown;
  }

  /** Notes that an object has a new role or box. The boxes are read only if it knows places. */
  note(slot: number, oldRole: number, before: Bounds | undefined, after: Bounds | undefined): void {
    const role = this.boxes.roles[slot];
    this.#counts[oldRole]--;
    this.#counts[role]++;
    this.#floors.consider(slot);
    this.#casters.consider(slot);
    if (slot === this.#floor || !this.#areTotalsKnown) return;
    const total = this.#totals[oldRole];
    if (before && total && hasLeftASide(total, before, role === oldRole ? after : undefined)) {
      this.#areTotalsKnown = false;
    } else if (after) this.#totals[role] = unionBounds(this.#totals[role], after);
  }

  /** Notes that any object may have moved. */
  forgetPlaces(): void {
    this.#areTotalsKnown = false;
  }

  /** Undefined if there can be no shadow. */
  measure(slotCount: number, hasUnbounded: boolean): SceneExtent | undefined {
    const { boxes } = this;
    const floor = this.#floors.among(slotCount);
    if (floor !== this.#floor || !this.#areTotalsKnown) {
      for (const role of ROLES) {
        this.#totals[role] = this.#counts[role] > 0 ? boxes.around(role, floor) : undefined;
      }
    }
    this.#floor = floor;
    this.#areTotalsKnown = true;

    const totals = this.#totals;
    const whole = unionOf([...totals, floor === NONE ? undefined : boxes.boxOf(floor)]);
    const floorCasts = floor !== NONE && (boxes.roles[floor] & CASTS) !== 0;
    const known = unionOf(floorCasts ? totals : [totals[CASTS], totals[CASTS | RECEIVES]]);
    const core = hasUnbounded ? whole : known;
    const largest = this.#casters.among(slotCount);
    if (!core || !whole || largest === NONE) return undefined;
    const largestSize = boxes.sizeOf(largest);
    return {
      core,
      whole,
      isBounded: !hasUnbounded,
      largestSize,
      typicalSize: this.#medianSize(slotCount) ?? largestSize,
    };
  }

  #medianSize(slotCount: number): number | undefined {
    const sizes: number[] = [];
    for (let slot = 0; slot < slotCount; slot += Math.ceil(slotCount / SIZE_SAMPLES)) {
      if (this.boxes.roles[slot] & CASTS) sizes.push(this.boxes.sizeOf(slot));
    }
    return sizes.sort((a, b) => a - b)[(sizes.length - 1) >> 1];
  }
}

/** Whether an object touched a side of the box around all objects, and has moved away from it. */
function hasLeftASide(total: Bounds, before: Bounds, after: Bounds | undefined): boolean {
  return total.min.some((least, axis) => {
    const most = total.max[axis];
    return (before.min[axis] <= least && !(after && after.min[axis] <= least)) ||
      (before.max[axis] >= most && !(after && after.max[axis] >= most));
  });
}
