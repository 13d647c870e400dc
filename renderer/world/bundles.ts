import type { BundleHandle } from "../../rhi/mod.ts";
import { colorFormatsOf } from "../gpu/pipelines.ts";
import { VISIBLE } from "../shading/structs.ts";
import { VISIBLE_SLOT } from "../shading/vertex_input.ts";
import { inDrawingOrder, isPooled, needsSorting } from "./batch.ts";
import { DRAW, type DrawList } from "./draw_list.ts";
import { bind, type DrawContext, handlesOf, isDrawnIn, prepareBatch, sidesOf } from "./draws.ts";
import { CHUNK_SIZE } from "./world.ts";

interface Chunk {
  /** Undefined if the chunk has nothing to draw. */
  readonly bundle: BundleHandle | undefined;
  readonly version: number;
}

/**
 * The part of a draw list that the GPU culls: one indirect draw for each batch, recorded once. A
 * bundle stays valid while objects are added, removed and moved.
 */
export class Bundles {
  readonly #chunks: Chunk[] = [];

  constructor(private readonly list: DrawList, private readonly context: DrawContext) {}

  current(): BundleHandle[] {
    const { scope, world } = this.list;
    const bundles: BundleHandle[] = [];
    world.chunkVersions.forEach((version, index) => {
      let chunk = this.#chunks[index];
      const wasReleased = chunk?.bundle !== undefined && !scope.has(chunk.bundle);
      if (chunk?.version !== version || wasReleased) {
        scope.release(chunk?.bundle);
        chunk = this.#chunks[index] = { bundle: this.#record(index), version };
      }
      if (chunk.bundle !== undefined) bundles.push(chunk.bundle);
    });
    return bundles;
  }

  #record(chunk: number): BundleHandle | undefined {
    const { list, context } = this;
    const { scope, world, visible, draws } = list;
    const members = world.batches.byId.slice(chunk * CHUNK_SIZE, (chunk + 1) * CHUNK_SIZE);
    const batches = inDrawingOrder(members, "opaque", "mask")
      .filter((it) => !needsSorting(it) && isDrawnIn(it, context));
    if (batches.length === 0) return undefined;
    const bound = batches.map((batch) => prepareBatch(list, batch, context, sidesOf(batch)[0]));
    const { depthFormat: depth, samples } = context.format;
    const descriptor = {
      label: "batches",
      colors: colorFormatsOf(context.format),
      depth,
      samples,
    };
    const bundle = scope.device.createBundle(descriptor, (recorder) => {
      batches.forEach((batch, index) => {
        const { id, start } = batch;
        bind(recorder, bound[index], bound[index - 1]);
        if (isPooled(batch)) return list.opaquePieces.draw(recorder, id);
        // An offset, because a first instance in an indirect draw is an optional feature.
        recorder.setVertexBuffer(VISIBLE_SLOT, visible.handle, start * VISIBLE.bytes);
        if (bound[index].buffers) recorder.drawIndexedIndirect(draws.handle, id * DRAW.bytes);
        else recorder.drawIndirect(draws.handle, id * DRAW.bytes);
      });
    });
    const buffers = batches.flatMap((batch) =>
      isPooled(batch) ? [list.opaquePieces.indices, list.opaquePieces.draws] : [visible, draws]
    );
    return scope.own(bundle, [...buffers.map(({ handle }) => handle), ...bound.flatMap(handlesOf)]);
  }
}
