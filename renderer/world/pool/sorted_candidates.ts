import { enlarged } from "../../../scene/typed_arrays.ts";
import { GrowingBuffer } from "../../gpu/growing_buffer.ts";
import type { Scope } from "../../gpu/scope.ts";
import { MARKS } from "../../shading/structs.ts";
import type { PooledBatch } from "../batch.ts";
import { BATCH, HEADER_BYTES } from "../batch_table.ts";
import { ENTRY } from "../batches.ts";
import type { CandidateCounts, Candidates } from "./piece_list.ts";
import type { Pool } from "./pool.ts";

const HEADER_WORDS = HEADER_BYTES / 4;
const ENTRY_COUNT_AT = 0;

/** Copies of blended, pooled entries from far to near. Neighbours of one batch are a row, and a draw. */
export class SortedCandidates implements Candidates {
  readonly entries: GrowingBuffer;
  readonly rows: GrowingBuffer;
  #entries = new Uint32Array(0);
  #rows = new Uint32Array(HEADER_WORDS);
  #entryCount = 0;
  #rowCount = 0;
  #triangles = 0;
  #hasBackSide = false;

  constructor(scope: Scope, private readonly pool: Pool) {
    this.entries = new GrowingBuffer(scope, "sorted entries", ["storage"]);
    this.rows = new GrowingBuffer(scope, "runs of sorted entries", ["storage"]);
  }

  get counts(): CandidateCounts {
    const entries = this.#entryCount;
    return { entries, rows: this.#rowCount, pieces: entries, triangles: this.#triangles };
  }

  clear(): void {
    this.#entryCount = this.#rowCount = this.#triangles = 0;
  }

  /** Gives the number of the new row. */
  beginRow({ mesh, materialClass }: PooledBatch): number {
    const at = HEADER_WORDS + this.#rowCount * BATCH.words;
    if (at + BATCH.words > this.#rows.length) {
      this.#rows = enlarged(this.#rows, 2 * at + BATCH.words);
    }
    this.#rows[at + BATCH.at.start] = this.#entryCount;
    this.#rows[at + BATCH.at.vertex_bits] = mesh.vertexBits;
    const { doubleSided, alphaMode } = materialClass.example;
    this.#hasBackSide = doubleSided && alphaMode === "blend";
    return this.#rowCount++;
  }

  /** Adds the entry that begins at word `from` to the latest row. */
  add(entries: Uint32Array, from: number): void {
    if (this.#hasBackSide) this.#addSide(entries, from, MARKS.backSide);
    this.#addSide(entries, from, 0);
    this.#rows[HEADER_WORDS + (this.#rowCount - 1) * BATCH.words + BATCH.at.end] = this.#entryCount;
  }

  upload(): void {
    if (this.#entryCount === 0) return;
    this.#rows[ENTRY_COUNT_AT] = this.#entryCount;
    const rows = this.#rows.subarray(0, HEADER_WORDS + this.#rowCount * BATCH.words);
    const entries = this.#entries.subarray(0, this.#entryCount * ENTRY.words);
    this.rows.reserve(rows.byteLength);
    this.entries.reserve(entries.byteLength);
    this.rows.write(rows);
    this.entries.write(entries);
  }

  #addSide(source: Uint32Array, from: number, marks: number): void {
    const { at, words } = ENTRY;
    const to = this.#entryCount++ * words;
    if (to + words > this.#entries.length) this.#entries = enlarged(this.#entries, 2 * to + words);
    const entries = this.#entries;
    entries[to + at.object] = source[from + at.object];
    entries[to + at.material] = source[from + at.material] | marks;
    entries[to + at.batch] = this.#rowCount - 1;
    entries[to + at.shape] = source[from + at.shape];
    this.#triangles += this.pool.trianglesOf(source[from + at.shape]);
  }
}
