import { struct } from "../gpu/struct.ts";
import { type Batch, type BatchKey, isEmpty } from "./batch.ts";
import type { MaterialClass } from "./materials.ts";

/** One submesh of one object: its slot, its material's record, its batch's id and its pooled shape. */
export const ENTRY = struct("Entry", {
  object: "u32",
  material: "u32",
  batch: "u32",
  shape: "u32",
});

/** How many entries one workgroup culls. */
export const BLOCK_SIZE = 256;

/** One more than the entries fill, because the last batch's end needs a rank too. */
export function blocksFor(entries: number): number {
  return Math.floor(entries / BLOCK_SIZE) + 1;
}

/** The slot of an entry that is not in use. */
export const VACANT = 0xffffffff;

/** Above this share, copying all entries is faster than gathering those that changed. */
const MAX_CHANGED_SHARE = 1 / 4;

/** Told when a batch is made, changes or is dropped. */
interface BatchListener {
  created(batch: Batch): void;
  /** It filled, emptied or moved. */
  changed(batch: Batch): void;
  dropped(batch: Batch): void;
}

/** Sorts entries into batches, side by side in one array of which the GPU has a copy. */
export class Batches {
  entries = new Uint32Array(0);
  /** Where the last range ends. */
  entryCount = 0;
  /** The sum of `used`. */
  usedCount = 0;
  /** Indexed by id, with gaps. */
  readonly byId: (Batch | undefined)[] = [];
  readonly byMesh = new Map<BatchKey["mesh"], Map<MaterialClass, Batch[]>>();
  readonly #freeIds: number[] = [];
  /** Undefined when all entries count as changed. */
  #changed: Set<number> | undefined;
  #reserved = 0;
  #liveCount = 0;

  constructor(private readonly listener: BatchListener) {}

  get count(): number {
    return this.byId.length - this.#freeIds.length;
  }

  /** Whether so few of the entries are in use that they should be laid out afresh. */
  get isSparse(): boolean {
    return this.usedCount > 4 * this.#liveCount + 4096;
  }

  acquire(key: BatchKey): Batch {
    const byClass = this.byMesh.get(key.mesh) ?? new Map<MaterialClass, Batch[]>();
    const siblings = byClass.get(key.materialClass) ?? [];
    let batch = siblings.find(({ submesh, mirrored, instances, deformed }) =>
      submesh === key.submesh && mirrored === key.mirrored && instances === key.instances &&
      deformed === key.deformed
    );
    if (!batch) {
      const id = this.#freeIds.pop() ?? this.byId.length;
      const range = { id, users: 0, start: 0, capacity: 0, used: 0, vacant: [] };
      batch = this.byId[id] = { ...key, ...range } as BatchKey as Batch;
      siblings.push(batch);
      this.byMesh.set(key.mesh, byClass.set(key.materialClass, siblings));
      this.listener.created(batch);
    }
    batch.users++;
    return batch;
  }

  release(batch: Batch): void {
    if (--batch.users > 0) return;
    const byClass = this.byMesh.get(batch.mesh)!;
    const siblings = byClass.get(batch.materialClass)!;
    siblings.splice(siblings.indexOf(batch), 1);
    if (siblings.length === 0) byClass.delete(batch.materialClass);
    if (byClass.size === 0) this.byMesh.delete(batch.mesh);
    this.byId[batch.id] = undefined;
    this.#freeIds.push(batch.id);
    this.#reserved -= batch.capacity;
    this.usedCount -= batch.used;
    this.listener.dropped(batch);
  }

  /** Adds an entry, and returns its index in the batch. */
  insert(batch: Batch, slot: number, material: number, shape: number): number {
    if (isEmpty(batch)) this.listener.changed(batch);
    this.#liveCount++;
    let index = batch.vacant.pop();
    if (index === undefined) {
      if (batch.used === batch.capacity) this.#enlarge(batch);
      index = batch.used++;
      this.usedCount++;
    }
    this.#write(batch.start + index, slot, material, shape);
    return index;
  }

  remove(batch: Batch, index: number): void {
    this.#write(batch.start + index, VACANT, 0, 0);
    batch.vacant.push(index);
    this.#liveCount--;
    if (isEmpty(batch)) this.listener.changed(batch);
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
    if (abandoned > (this.#changed ? this.#reserved / 2 + 1024 : 0)) this.#repack(0);
  }

  /** The entries that changed since the last call, or undefined for all of them. */
  takeChanged(): Uint32Array | undefined {
    const changed = this.#changed && Uint32Array.from(this.#changed);
    this.#changed = new Set();
    return changed;
  }

  #mark(entry: number): void {
    const most = MAX_CHANGED_SHARE * this.entries.length / ENTRY.words;
    if (this.#changed && this.#changed.add(entry).size > most) this.#changed = undefined;
  }

  #write(entry: number, slot: number, material: number, shape: number): void {
    this.entries[entry * ENTRY.words + ENTRY.at.object] = slot;
    this.entries[entry * ENTRY.words + ENTRY.at.material] = material;
    this.entries[entry * ENTRY.words + ENTRY.at.shape] = shape;
    this.#mark(entry);
  }

  #enlarge(batch: Batch): void {
    const capacity = Math.ceil(batch.capacity * 1.5) || 1;
    if ((this.entryCount + capacity) * ENTRY.words > this.entries.length) this.#repack(capacity);
    this.#reserved += capacity - batch.capacity;
    batch.capacity = capacity;
    this.#moveToEnd(batch, this.entries);
  }

  #repack(extra: number): void {
    const old = this.entries;
    const room = 2 * (this.#reserved + extra) + 256;
    this.entries = new Uint32Array(room * ENTRY.words);
    this.entryCount = 0;
    this.#changed = undefined;
    for (const batch of this.byId) if (batch) this.#moveToEnd(batch, old);
  }

  #moveToEnd(batch: Batch, from: Uint32Array): void {
    const { entries, entryCount: start } = this;
    const { words, at } = ENTRY;
    const end = start + batch.capacity;
    entries.set(
      from.subarray(batch.start * words, (batch.start + batch.used) * words),
      start * words,
    );
    for (let entry = start + batch.used; entry < end; entry++) {
      entries[entry * words + at.object] = VACANT;
      entries[entry * words + at.batch] = batch.id;
    }
    for (let entry = start; entry < end && this.#changed; entry++) this.#mark(entry);
    batch.start = start;
    this.entryCount = end;
    this.listener.changed(batch);
  }
}
