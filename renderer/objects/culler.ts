import type { BufferHandle } from "../../rhi/mod.ts";
import { boundsCenter, boundsExtent } from "../../scene/bounds.ts";
import type { GpuCache, Group } from "../gpu_cache.ts";
import { GrowingBuffer } from "../growing_buffer.ts";
import cull from "../shaders/cull.wgsl" with { type: "text" };
import f64 from "../shaders/f64.wgsl" with { type: "text" };
import records from "../shaders/records.wgsl" with { type: "text" };
import { type Batches, CHUNK_SIZE, ENTRY_WORDS } from "./batches.ts";
import type { ComputeStep, Outdated } from "./scatter.ts";

// The sizes of the structs in cull.wgsl.
export const INSTANCE_WORDS = 5, DRAW_WORDS = 5;
const HEADER_WORDS = 4, BATCH_WORDS = 12, BLOCK_WORDS = 9, BLOCK_SIZE = 256;

const CODE = records + f64 + cull;

/** Culls every batch on the GPU into instances and indirect draws, which views use in turn. */
export class Culler {
  readonly entries: GrowingBuffer;
  readonly #table: GrowingBuffer;
  readonly #blocks: GrowingBuffer;
  readonly #instances: GrowingBuffer;
  readonly #draws: GrowingBuffer;

  constructor(private readonly cache: GpuCache, private readonly batches: Batches) {
    this.entries = new GrowingBuffer(cache, "batch entries", ["storage"]);
    this.#table = new GrowingBuffer(cache, "batches", ["storage"]);
    this.#blocks = new GrowingBuffer(cache, "visibility", ["storage"]);
    this.#instances = new GrowingBuffer(cache, "visible instances", ["storage", "vertex"]);
    this.#draws = new GrowingBuffer(cache, "indirect draws", ["storage", "indirect"]);
  }

  /** A batch's instances begin at its `start`. */
  get instances(): BufferHandle {
    return this.#instances.handle;
  }

  /** Indexed by batch id. */
  get draws(): BufferHandle {
    return this.#draws.handle;
  }

  /** Rewrites the table's rows for the `chunks` of batches, and says which entries the GPU lacks. */
  update(chunks: ReadonlySet<number>, everything: boolean): Outdated {
    const { entries, entryCount, byId } = this.batches;
    const changed = this.batches.takeChanged();
    if (everything || chunks.size > 0) {
      this.#blocks.reserve(this.#blockCount() * BLOCK_WORDS * 4);
      this.#instances.reserve(entryCount * INSTANCE_WORDS * 4);
      this.#draws.reserve(byId.length * DRAW_WORDS * 4);
      if (this.#table.reserve((HEADER_WORDS + byId.length * BATCH_WORDS) * 4) || everything) {
        this.#writeRows(0, byId.length);
      } else for (const chunk of chunks) this.#writeRows(chunk * CHUNK_SIZE, CHUNK_SIZE);
      this.#table.write(Uint32Array.of(entryCount));
      if (this.entries.reserve(entryCount * ENTRY_WORDS * 4)) everything = true;
    }
    const stale = everything ? undefined : changed;
    return { array: entries, words: ENTRY_WORDS, count: entryCount, changed: stale };
  }

  step(view: Group): ComputeStep {
    const group = this.cache.group("cull", ["compute"], () => [
      [{ kind: "read-only-storage" }, { buffer: this.entries.handle }],
      [{ kind: "read-only-storage" }, { buffer: this.#table.handle }],
      [{ kind: "storage" }, { buffer: this.#blocks.handle }],
      [{ kind: "storage" }, { buffer: this.instances }],
      [{ kind: "storage" }, { buffer: this.draws }],
    ]);
    const [mark, count, emit] = ["mark", "count", "emit"].map((entry) =>
      this.cache.computePipeline("cull", CODE, [view, group], entry)
    );
    const blocks = this.#blockCount();
    return (pass) => {
      pass.setPipeline(mark);
      pass.setBindGroup(0, view.handle);
      pass.setBindGroup(1, group.handle);
      pass.dispatch(blocks);
      pass.setPipeline(count);
      pass.dispatch(1);
      pass.setPipeline(emit);
      pass.dispatch(blocks);
    };
  }

  dispose(): void {
    for (const buffer of [this.entries, this.#table, this.#blocks, this.#instances, this.#draws]) {
      buffer.dispose();
    }
  }

  /** One more than the entries fill, because the last batch's end needs a rank too. */
  #blockCount(): number {
    return Math.floor(this.batches.entryCount / BLOCK_SIZE) + 1;
  }

  #writeRows(first: number, most: number): void {
    const rows = this.batches.byId.slice(first, first + most);
    const words = new Uint32Array(rows.length * BATCH_WORDS),
      floats = new Float32Array(words.buffer);
    rows.forEach((batch, row) => {
      // Blended batches keep an empty range: they are sorted, and so culled, on the CPU.
      if (!batch || batch.style.alphaMode === "blend") return;
      const { start, count, bounds } = batch.mesh.submeshes[batch.submesh], at = row * BATCH_WORDS;
      floats.set(boundsCenter(bounds), at);
      words[at + 3] = batch.start;
      floats.set(boundsExtent(bounds), at + 4);
      words.set([batch.start + batch.capacity, count, start], at + 7);
    });
    this.#table.write(words, (HEADER_WORDS + first * BATCH_WORDS) * 4);
  }
}
