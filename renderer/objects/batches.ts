import { ChangeList } from "../../scene/change_list.ts";
import type { Mesh } from "../../scene/mod.ts";
import { Counted, idOf } from "../counted.ts";
import type { Style } from "../resources/materials.ts";

/** An entry is one submesh of one object: its slot, its material's record, and its batch's id. */
export const ENTRY_WORDS = 3;
/** The slot of an entry that is not in use. */
export const VACANT = 0xffffffff;

/** Batches are recorded in chunks of this many ids, so that one change records few again. */
export const CHUNK_SIZE = 256;

/** What entries must share to be one draw. */
interface BatchKind {
  readonly mesh: Mesh;
  readonly submesh: number;
  readonly style: Style;
  readonly mirrored: boolean;
}

/** A range of entries. An entry's index within it never changes, even when the range moves. */
export interface Batch extends BatchKind {
  readonly key: string;
  readonly id: number;
  start: number;
  capacity: number;
  /** Indices below this have been handed out; those in `vacant` came back. */
  used: number;
  readonly vacant: number[];
}

/** Those of the batches that have entries: by program, and masked ones last for early depth. */
export function inDrawingOrder(
  batches: readonly (Batch | undefined)[],
  ...modes: Style["alphaMode"][]
): Batch[] {
  return modes.flatMap((mode) => {
    const matching = batches.filter((batch): batch is Batch =>
      batch?.style.alphaMode === mode && !isEmpty(batch)
    );
    return [...Map.groupBy(matching, ({ style }) => style.program).values()].flat();
  });
}

function isEmpty({ used, vacant }: Batch): boolean {
  return used === vacant.length;
}

/** Sorts entries into batches, side by side in one array that the GPU mirrors. */
export class Batches {
  entries = new Uint32Array(0);
  /** Where the last range ends. */
  entryCount = 0;
  /** The sum of `used`. */
  usedCount = 0;
  /** Indexed by id, with gaps. */
  readonly byId: (Batch | undefined)[] = [];
  readonly #byKey = new Counted<string, Batch>();
  readonly #freeIds: number[] = [];
  readonly #changed = new ChangeList();
  #reserved = 0;
  #liveCount = 0;

  /** `onChange` hears the chunk of each batch that fills, empties, moves or is dropped. */
  constructor(private readonly onChange: (chunk: number) => void) {}

  /** Whether so few of the entries are in use that they should be laid out afresh. */
  get isSparse(): boolean {
    return this.usedCount > 4 * this.#liveCount + 4096;
  }

  acquire(kind: BatchKind): Batch {
    const key = `${idOf(kind.mesh)} ${kind.submesh} ${kind.mirrored} ${kind.style.key}`;
    return this.#byKey.acquire(key, () => {
      const id = this.#freeIds.pop() ?? this.byId.length;
      return this.byId[id] = { ...kind, key, id, start: 0, capacity: 0, used: 0, vacant: [] };
    });
  }

  release({ key }: Batch): void {
    this.#byKey.release(key, ({ id, capacity, used }) => {
      this.byId[id] = undefined;
      this.#freeIds.push(id);
      this.#reserved -= capacity;
      this.usedCount -= used;
      this.#touch(id);
    });
  }

  /** Adds an entry, and returns its index in the batch. */
  insert(batch: Batch, slot: number, material: number): number {
    if (isEmpty(batch)) this.#touch(batch.id);
    this.#liveCount++;
    let index = batch.vacant.pop();
    if (index === undefined) {
      if (batch.used === batch.capacity) this.#enlarge(batch);
      index = batch.used++;
      this.usedCount++;
    }
    this.#write(batch.start + index, slot, material);
    return index;
  }

  remove(batch: Batch, index: number): void {
    this.#write(batch.start + index, VACANT, 0);
    batch.vacant.push(index);
    this.#liveCount--;
    if (isEmpty(batch)) this.#touch(batch.id);
  }

  /** Gives up every range. All entries must have been removed. */
  reset(): void {
    for (const batch of this.byId) {
      if (batch) batch.capacity = batch.used = batch.vacant.length = 0;
    }
    this.usedCount = this.#reserved = 0;
    this.#repack(0);
  }

  /** Closes the gaps that moved and dropped ranges left, once they are worth a full upload. */
  tidy(): void {
    const abandoned = this.entryCount - this.#reserved;
    if (abandoned > (this.#changed.full ? 0 : this.#reserved / 2 + 1024)) this.#repack(0);
  }

  /** The entries that changed since the last call, or undefined for all of them. */
  takeChanged(): Uint32Array | undefined {
    return this.#changed.take();
  }

  #touch(id: number): void {
    this.onChange(Math.floor(id / CHUNK_SIZE));
  }

  #write(entry: number, slot: number, material: number): void {
    this.entries[entry * ENTRY_WORDS] = slot;
    this.entries[entry * ENTRY_WORDS + 1] = material;
    this.#changed.mark(entry);
  }

  #enlarge(batch: Batch): void {
    const capacity = Math.ceil(batch.capacity * 1.5) || 1;
    if ((this.entryCount + capacity) * ENTRY_WORDS > this.entries.length) this.#repack(capacity);
    this.#reserved += capacity - batch.capacity;
    batch.capacity = capacity;
    this.#moveToEnd(batch, this.entries);
  }

  #repack(extra: number): void {
    const old = this.entries, room = 2 * (this.#reserved + extra) + 256;
    this.entries = new Uint32Array(room * ENTRY_WORDS);
    this.entryCount = 0;
    this.#changed.full = true;
    this.#changed.resize(room);
    for (const batch of this.byId) if (batch) this.#moveToEnd(batch, old);
  }

  #moveToEnd(batch: Batch, from: Uint32Array): void {
    const { entries, entryCount: start } = this, end = start + batch.capacity;
    const inUse = from.subarray(
      batch.start * ENTRY_WORDS,
      (batch.start + batch.used) * ENTRY_WORDS,
    );
    entries.set(inUse, start * ENTRY_WORDS);
    for (let entry = start + batch.used; entry < end; entry++) {
      entries[entry * ENTRY_WORDS] = VACANT;
      entries[entry * ENTRY_WORDS + 2] = batch.id;
    }
    for (let entry = start; entry < end; entry++) this.#changed.mark(entry);
    batch.start = start;
    this.entryCount = end;
    this.#touch(batch.id);
  }
}
