import { enlarged } from "../../scene/typed_arrays.ts";
import { GrowingBuffer } from "./growing_buffer.ts";
import type { Scope } from "./scope.ts";
import { type Struct, Words } from "./struct.ts";

/** Rows that are at most this far apart are uploaded in one write. */
const NEAR_ROWS = 64;

/** Calls `write` for as few spans of rows as cover the ids without long gaps. */
export function forEachSpan(
  ids: Iterable<number>,
  write: (first: number, end: number) => void,
): void {
  const sorted = Uint32Array.from(ids).sort();
  let first = sorted[0];
  sorted.forEach((id, index) => {
    if (sorted[index + 1] - id <= NEAR_ROWS) return;
    write(first, id + 1);
    first = sorted[index + 1];
  });
}

/** An array of structs with a copy on the GPU. A row keeps its id for as long as it is in use. */
export class RowTable {
  readonly buffer: GrowingBuffer;
  /** Replaced when the table grows. */
  words = Words.of(0);
  readonly #freeIds: number[] = [];
  readonly #changed = new Set<number>();
  #count = 0;

  constructor(scope: Scope, label: string, private readonly row: Struct) {
    this.buffer = new GrowingBuffer(scope, label, ["storage"]);
  }

  allocate(): number {
    const id = this.#freeIds.pop() ?? this.#count++;
    const needed = this.#count * this.row.words;
    const { integers } = this.words;
    if (needed > integers.length) this.words = new Words(enlarged(integers, 2 * needed));
    return id;
  }

  free(id: number): void {
    this.#freeIds.push(id);
  }

  /** Notes that a row changes, and gives its first word. */
  edit(id: number): number {
    this.#changed.add(id);
    return id * this.row.words;
  }

  upload(): void {
    if (this.#changed.size === 0) return;
    const { words, bytes } = this.row;
    const write = (first: number, end: number): void =>
      this.buffer.write(this.words.integers.subarray(first * words, end * words), first * bytes);
    if (this.buffer.reserve(this.#count * bytes)) write(0, this.#count);
    else forEachSpan(this.#changed, write);
    this.#changed.clear();
  }
}
