import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import type { Scope } from "../gpu/scope.ts";
import { struct } from "../gpu/struct.ts";
import { VISIBLE } from "../shading/structs.ts";
import type { Frustum } from "./frustum.ts";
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

/** How many entries one workgroup culls. */
export const BLOCK_SIZE = 256;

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
  /** The world's version and the frustum for which `sorted` holds. */
  #sortedVersion = 0;
  readonly #sortedFor: number[] = [];

  constructor(readonly scope: Scope, readonly world: World) {
    this.sorted = new SortedList(scope, world);
    this.blocks = new GrowingBuffer(scope, "visibility", ["storage"]);
    this.visible = new GrowingBuffer(scope, "visible objects", ["storage", "vertex"]);
    this.draws = new GrowingBuffer(scope, "indirect draws", ["storage", "indirect"]);
  }

  /** One more than the entries fill, because the last batch's end needs a rank too. */
  get blockCount(): number {
    return Math.floor(this.world.batches.entryCount / BLOCK_SIZE) + 1;
  }

  sync(frustum: Frustum): void {
    const { world } = this;
    if (world.isCulledOnGpu) {
      this.blocks.reserve(this.blockCount * BLOCK.bytes);
      this.visible.reserve(world.batches.entryCount * VISIBLE.bytes);
      this.draws.reserve(world.batches.byId.length * DRAW.bytes);
    }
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
