import { BASIS_LENGTH, PAGE_BITS, PAGE_MASK, POSITION_LENGTH } from "../../scene/snapshot.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import type { Scope } from "../gpu/scope.ts";
import { Words } from "../gpu/struct.ts";
import { VISIBLE } from "../shading/structs.ts";
import { type Batch, cullingBox, cullingMargin, isPooled } from "./batch.ts";
import { ENTRY, VACANT } from "./batches.ts";
import type { Frustum } from "./frustum.ts";
import { SortedCandidates } from "./pool/sorted_candidates.ts";
import { SHAPE } from "./pool/structs.ts";
import { sortFarToNear } from "./radix_sort.ts";
import type { World } from "./world.ts";

const FARTHEST = 3e38;
const NOTHING: Uint32Array = new Uint32Array(0);
const NO_BOX: ReturnType<typeof cullingBox> = { center: [0, 0, 0], extent: [0, 0, 0] };

/** Neighbouring visible entries of one batch. */
export interface Run {
  readonly batch: Batch;
  /** Among the visible entries, or for a pooled batch its row among the sorted candidates. */
  readonly first: number;
  count: number;
}

/** The part of a draw list that the CPU culls: opaque entries as they come, blended ones far to near. */
export class SortedList {
  opaque: Run[] = [];
  blended: Run[] = [];
  /** The entries in view, but for the pooled ones. */
  readonly visible: GrowingBuffer;
  readonly pooled: SortedCandidates;
  /** Of the entries in view: their place among all entries, and their depth. */
  #entries = new Uint32Array(0);
  #depths = new Float32Array(0);
  #order = new Uint32Array(0);
  #spareOrder = new Uint32Array(0);
  #count = 0;
  #visibleCount = 0;
  #filling = Words.of(0);
  /** Takes turns with `#filling`, so that what was uploaded can be compared with. */
  #spare = Words.of(0);
  #uploaded = NOTHING;

  constructor(scope: Scope, private readonly world: World) {
    this.visible = new GrowingBuffer(scope, "sorted objects", ["vertex"]);
    this.pooled = new SortedCandidates(scope, world.pool);
  }

  get hasPooled(): boolean {
    return this.pooled.counts.entries > 0;
  }

  update(frustum: Frustum): void {
    const { listedOpaque, listedBlended } = this.world;
    this.opaque = [];
    this.blended = [];
    this.pooled.clear();
    if (listedOpaque.length + listedBlended.length === 0) return;
    this.#reserve([...listedOpaque, ...listedBlended].reduce((sum, { used }) => sum + used, 0));
    this.#count = this.#visibleCount = 0;
    for (const batch of listedOpaque) this.#collect(batch, frustum);
    const firstBlended = this.#count;
    for (const batch of listedBlended) this.#collect(batch, frustum);
    sortFarToNear(this.#order.subarray(firstBlended, this.#count), this.#depths, this.#spareOrder);
    this.opaque = this.#emit(0, firstBlended, frustum);
    this.blended = this.#emit(firstBlended, this.#count, frustum);
    this.#upload();
    this.pooled.upload();
  }

  #reserve(count: number): void {
    if (count <= this.#order.length) return;
    this.#entries = new Uint32Array(2 * count);
    this.#depths = new Float32Array(2 * count);
    this.#spareOrder = new Uint32Array(2 * count);
    this.#order = new Uint32Array(2 * count);
    this.#filling = Words.of(2 * count * VISIBLE.words);
    this.#spare = Words.of(2 * count * VISIBLE.words);
  }

  /** Tests a sphere around each entry. Written in scalars, so that it makes no garbage. */
  #collect(batch: Batch, frustum: Frustum): void {
    const { batches: { entries }, scene: { pages, appearances } } = this.world;
    const { eye, forward } = frustum;
    const shapes = isPooled(batch) ? this.world.pool.shapes.words.floats : undefined;
    const { center, extent } = isPooled(batch) ? NO_BOX : cullingBox(batch);
    const margin = cullingMargin(batch);
    // A shadow catcher is wide and lies behind things, wherever its centre is.
    const isBehind = batch.materialClass.ir.catchesShadow;
    let [cx, cy, cz] = center;
    let [ex, ey, ez] = extent;
    for (let entry = batch.start; entry < batch.start + batch.used; entry++) {
      const slot = entries[entry * ENTRY.words + ENTRY.at.object];
      if (slot === VACANT) continue;
      if (entries[entry * ENTRY.words + ENTRY.at.material] & frustum.skippedMarks) continue;
      if (shapes) {
        const row = entries[entry * ENTRY.words + ENTRY.at.shape] * SHAPE.words;
        cx = shapes[row + SHAPE.at.center];
        cy = shapes[row + SHAPE.at.center + 1];
        cz = shapes[row + SHAPE.at.center + 2];
        ex = shapes[row + SHAPE.at.extent];
        ey = shapes[row + SHAPE.at.extent + 1];
        ez = shapes[row + SHAPE.at.extent + 2];
      } else if (batch.deformed) {
        const { box } = appearances[slot]!.deformation!;
        cx = (box[0] + box[3]) / 2;
        cy = (box[1] + box[4]) / 2;
        cz = (box[2] + box[5]) / 2;
        ex = box[3] - cx + margin;
        ey = box[4] - cy + margin;
        ez = box[5] - cz + margin;
      }
      const { positions, bases } = pages[slot >>> PAGE_BITS];
      const p = (slot & PAGE_MASK) * POSITION_LENGTH;
      const b = (slot & PAGE_MASK) * BASIS_LENGTH;
      const x = positions[p] - eye[0] + along(bases, b, cx, cy, cz);
      const y = positions[p + 1] - eye[1] + along(bases, b + 1, cx, cy, cz);
      const z = positions[p + 2] - eye[2] + along(bases, b + 2, cx, cy, cz);
      if (!frustum.touches(x, y, z, boxRadius(bases, b, ex, ey, ez))) continue;
      const index = this.#count++;
      this.#entries[index] = entry;
      this.#depths[index] = isBehind ? FARTHEST : forward[0] * x + forward[1] * y + forward[2] * z;
      this.#order[index] = index;
    }
  }

  #emit(start: number, end: number, { eye }: Frustum): Run[] {
    const { batches: { entries, byId }, scene: { pages } } = this.world;
    const { floats, integers } = this.#filling;
    const runs: Run[] = [];
    let run: Run | undefined;
    for (let index = start; index < end; index++) {
      const from = this.#entries[this.#order[index]] * ENTRY.words;
      const batch = byId[entries[from + ENTRY.at.batch]]!;
      if (run?.batch !== batch) {
        const first = isPooled(batch) ? this.pooled.beginRow(batch) : this.#visibleCount;
        runs.push(run = { batch, first, count: 0 });
      }
      run.count++;
      if (isPooled(batch)) {
        this.pooled.add(entries, from);
        continue;
      }
      const to = this.#visibleCount++ * VISIBLE.words;
      const slot = entries[from + ENTRY.at.object];
      const { positions } = pages[slot >>> PAGE_BITS];
      for (let axis = 0; axis < 3; axis++) {
        const position = positions[(slot & PAGE_MASK) * POSITION_LENGTH + axis];
        floats[to + VISIBLE.at.relative_position + axis] = position - eye[axis];
      }
      integers[to + VISIBLE.at.object] = slot;
      integers[to + VISIBLE.at.material] = entries[from + ENTRY.at.material];
    }
    return runs;
  }

  #upload(): void {
    const words = this.#filling.integers.subarray(0, this.#visibleCount * VISIBLE.words);
    if (words.every((word, at) => word === this.#uploaded[at])) return;
    this.#uploaded = NOTHING;
    this.visible.reserve(words.byteLength);
    this.visible.write(words);
    this.#uploaded = words;
    [this.#filling, this.#spare] = [this.#spare, this.#filling];
  }
}

/** One coordinate of a basis times a point. `at` is that coordinate of the X axis. */
function along(bases: Float32Array, at: number, x: number, y: number, z: number): number {
  return bases[at] * x + bases[at + 3] * y + bases[at + 6] * z;
}

function dotAt(bases: Float32Array, a: number, b: number): number {
  return bases[a] * bases[b] + bases[a + 1] * bases[b + 1] + bases[a + 2] * bases[b + 2];
}

/** How far the corners of a box with these half sizes can be from its centre, under a basis. */
function boxRadius(bases: Float32Array, at: number, x: number, y: number, z: number): number {
  const straight = x * x * dotAt(bases, at, at) + y * y * dotAt(bases, at + 3, at + 3) +
    z * z * dotAt(bases, at + 6, at + 6);
  const sheared = x * y * Math.abs(dotAt(bases, at, at + 3)) +
    x * z * Math.abs(dotAt(bases, at, at + 6)) + y * z * Math.abs(dotAt(bases, at + 3, at + 6));
  return Math.sqrt(straight + 2 * sheared);
}
