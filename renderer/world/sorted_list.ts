import { PAGE_BITS, PAGE_MASK, POSITION_LENGTH } from "../../scene/snapshot.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import type { Scope } from "../gpu/scope.ts";
import { Words } from "../gpu/struct.ts";
import { VISIBLE } from "../shading/structs.ts";
import { type Batch, cullingBox, cullingMargin, isPooled } from "./batch.ts";
import { ENTRY, VACANT } from "./batches.ts";
import { EntrySphere } from "./entry_sphere.ts";
import type { Frustum } from "./frustum.ts";
import { SortedCandidates } from "./pool/sorted_candidates.ts";
import { sortFarToNear } from "./radix_sort.ts";
import type { World } from "./world.ts";

const FARTHEST = 3e38;
const NOTHING: Uint32Array = new Uint32Array(0);

const sphere = new EntrySphere();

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

  #collect(batch: Batch, frustum: Frustum): void {
    const { batches: { entries }, scene: { pages, appearances }, pool } = this.world;
    const { forward, skippedMarks } = frustum;
    const shapes = isPooled(batch) ? pool.shapes.words.floats : undefined;
    if (!isPooled(batch)) sphere.useBox(cullingBox(batch));
    const margin = cullingMargin(batch);
    // A shadow catcher is wide and lies behind things, wherever its centre is.
    const isBehind = batch.materialClass.ir.catchesShadow;
    const { words, at } = ENTRY;
    const center = sphere.values;
    for (let entry = batch.start; entry < batch.start + batch.used; entry++) {
      const slot = entries[entry * words + at.object];
      if (slot === VACANT || entries[entry * words + at.material] & skippedMarks) continue;
      if (shapes) sphere.useShape(shapes, entries[entry * words + at.shape]);
      else if (batch.deformed) sphere.useCorners(appearances[slot]!.deformation!.box, margin);
      sphere.place(pages[slot >>> PAGE_BITS], slot & PAGE_MASK, frustum);
      if (!frustum.touches(sphere.values)) continue;
      const index = this.#count++;
      const depth = forward[0] * center[0] + forward[1] * center[1] + forward[2] * center[2];
      this.#entries[index] = entry;
      this.#depths[index] = isBehind ? FARTHEST : depth;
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
