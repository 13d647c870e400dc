import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import type { Scope } from "../gpu/scope.ts";
import { struct } from "../gpu/struct.ts";
import { VISIBLE } from "../shading/structs.ts";
import { BLOCK_SIZE, blocksFor } from "./batches.ts";
import type { Frustum } from "./frustum.ts";
import { PieceList } from "./pool/piece_list.ts";
import { SortedList } from "./sorted_list.ts";
import type { World } from "./world.ts";

/** The arguments of an indirect draw. Without indices, the first four are read. */
export const DRAW = struct("Draw", {
  index_count: "u32",
  instance_count: "u32",
  first_index: "u32",
  base_vertex: "u32",
  first_instance: "u32",
});

export const BLOCK = struct("Block", {
  visible_before: "u32",
  /** A bit for each entry. */
  visible: `array<u32, ${BLOCK_SIZE / 32}>`,
});

/** What one frustum sees of a world. It owns the output of its culling, on the GPU and the CPU. */
export class DrawList {
  readonly sorted: SortedList;
  readonly blocks: GrowingBuffer;
  /** A batch's visible entries begin at its `start`. */
  readonly visible: GrowingBuffer;
  /** Indexed by batch id. */
  readonly draws: GrowingBuffer;
  #opaquePieces: PieceList | undefined;
  #blendedPieces: PieceList | undefined;
  /** The world's version and the frustum for which `sorted` holds. */
  #sortedVersion = 0;
  readonly #sortedFor: number[] = [];

  constructor(readonly scope: Scope, readonly world: World) {
    this.sorted = new SortedList(scope, world);
    this.blocks = new GrowingBuffer(scope, "visibility", ["storage"]);
    this.visible = new GrowingBuffer(scope, "visible objects", ["storage", "vertex"]);
    this.draws = new GrowingBuffer(scope, "indirect draws", ["storage", "indirect"]);
  }

  get blockCount(): number {
    return blocksFor(this.world.batches.entryCount);
  }

  /** The pooled entries that need no sorting. */
  get opaquePieces(): PieceList {
    const { pool, table } = this.world;
    return this.#opaquePieces ??= new PieceList(this.scope, pool, table, pool.builtIndices.opaque);
  }

  get blendedPieces(): PieceList {
    const { scope, sorted, world: { pool } } = this;
    return this.#blendedPieces ??= new PieceList(
      scope,
      pool,
      sorted.pooled,
      pool.builtIndices.blended,
    );
  }

  sync(frustum: Frustum): void {
    const { world } = this;
    const { batches, pool } = world;
    if (world.hasPooledBatches) {
      this.opaquePieces.reserve({
        entries: batches.entryCount,
        rows: batches.byId.length,
        pieces: pool.entries,
        triangles: pool.triangles,
      });
    }
    if (world.hasMeshBatches) {
      this.blocks.reserve(this.blockCount * BLOCK.bytes);
      this.visible.reserve(batches.entryCount * VISIBLE.bytes);
      this.draws.reserve(batches.byId.length * DRAW.bytes);
    }
    this.#sort(frustum);
    if (this.sorted.hasPooled) this.blendedPieces.reserve(this.sorted.pooled.counts);
  }

  #sort(frustum: Frustum): void {
    const { world } = this;
    if (!this.#noteMovement(frustum) && this.#sortedVersion === world.version) return;
    // If the update fails, the next frame tries again.
    this.#sortedVersion = 0;
    this.sorted.update(frustum);
    this.#sortedVersion = world.version;
  }

  /** Whether the frustum differs from the last one. */
  #noteMovement({ eye, forward, planes }: Frustum): boolean {
    const last = this.#sortedFor;
    let moved = false;
    let at = 0;
    for (const values of [eye, forward, planes]) {
      for (let i = 0; i < values.length; i++, at++) {
        moved ||= last[at] !== values[i];
        last[at] = values[i];
      }
    }
    return moved;
  }
}
