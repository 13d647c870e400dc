import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import { forEachSpan } from "../gpu/row_table.ts";
import type { Scope } from "../gpu/scope.ts";
import { struct, Words } from "../gpu/struct.ts";
import { type Batch, cullingBox, drawRange, isPooled, needsSorting } from "./batch.ts";
import { type Batches, ENTRY } from "./batches.ts";

/** The entries from `start` to `end` are one draw, and its visible ones begin at `start` too. */
export const BATCH = struct("Batch", {
  center: "vec3f",
  start: "u32",
  extent: "vec3f",
  end: "u32",
  index_count: "u32",
  first_index: "u32",
  /** Of a pooled batch, whose entries have their own boxes and indices; otherwise 0. */
  vertex_bits: "u32",
});

/** `entry_count` comes before the rows, which are aligned to this. */
export const HEADER_BYTES = 16;

/** The GPU's copy of the batches and their entries, which culling reads. */
export class BatchTable {
  readonly rows: GrowingBuffer;
  readonly entries: GrowingBuffer;
  #entryCount = 0;

  constructor(scope: Scope, private readonly batches: Batches) {
    this.rows = new GrowingBuffer(scope, "batches", ["storage"]);
    this.entries = new GrowingBuffer(scope, "batch entries", ["storage"]);
  }

  /**
   * Writes the rows with the given ids, or else all. Gives the entries that the GPU lacks, or
   * undefined if it lacks all.
   */
  update(ids: ReadonlySet<number> | undefined): Uint32Array | undefined {
    const { entryCount, byId } = this.batches;
    const changed = this.batches.takeChanged();
    const lostRows = this.rows.reserve(HEADER_BYTES + byId.length * BATCH.bytes) || !ids;
    const lostEntries = this.entries.reserve(entryCount * ENTRY.bytes) || !ids;
    if (lostRows) this.#writeRows(0, byId.length);
    else forEachSpan(ids, (first, end) => this.#writeRows(first, end));
    if (lostRows || entryCount !== this.#entryCount) this.rows.write(Uint32Array.of(entryCount));
    this.#entryCount = entryCount;
    return lostEntries ? undefined : changed;
  }

  #writeRows(first: number, end: number): void {
    const rows = Words.of((end - first) * BATCH.words);
    for (let id = first; id < end; id++) {
      const batch = this.batches.byId[id];
      // The others keep an empty range, so the GPU passes over their entries.
      if (batch && !needsSorting(batch)) encodeRow(batch, rows, (id - first) * BATCH.words);
    }
    this.rows.write(rows.integers, HEADER_BYTES + first * BATCH.bytes);
  }
}

function encodeRow(batch: Batch, { floats, integers }: Words, row: number): void {
  const { at } = BATCH;
  integers[row + at.start] = batch.start;
  integers[row + at.end] = batch.start + batch.capacity;
  if (isPooled(batch)) {
    integers[row + at.vertex_bits] = batch.mesh.vertexBits;
    return;
  }
  const { center, extent } = cullingBox(batch);
  const { first, count } = drawRange(batch);
  floats.set(center, row + at.center);
  floats.set(extent, row + at.extent);
  integers[row + at.index_count] = count;
  integers[row + at.first_index] = first;
}
