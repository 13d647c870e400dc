import { type BufferRange, DescriptorHeap, type HeapSegment } from "../../rhi/mod.ts";
import { SceneError } from "../../scene/error.ts";
import type { Scope } from "../gpu/scope.ts";
import { OBJECT } from "../shading/structs.ts";

/** A world's descriptor heap, grown by new generations. An object's record is at its slot. */
export class Records {
  readonly heap: DescriptorHeap;
  #objectCount = 0;

  constructor(private readonly scope: Scope) {
    this.heap = new DescriptorHeap(scope.device, {
      objects: { recordSize: OBJECT.bytes, capacity: 1024 },
      materials: { recordSize: 16, capacity: 1024 },
    });
  }

  reserveObjects(count: number): void {
    if (count <= this.#objectCount) return;
    this.allocate("objects", count - this.#objectCount);
    this.#objectCount = count;
  }

  allocate(segment: HeapSegment, count: number): number {
    if (!this.heap.canAllocate(segment, count)) this.#grow(segment, count);
    return this.heap.allocate(segment, count);
  }

  binding(segment: HeapSegment): BufferRange {
    return this.heap.binding(segment);
  }

  dispose(): void {
    for (const segment of ["objects", "materials"] as const) {
      this.scope.releaseHolders(this.heap.binding(segment).buffer);
    }
    this.heap.close();
  }

  #grow(segment: HeapSegment, count: number): void {
    const { heap } = this;
    const needed = (segment === "objects" ? this.#objectCount : heap.capacity(segment)) + count;
    const limit = heap.limit(segment);
    if (needed > limit) {
      throw new SceneError(
        "too-large",
        `Cannot draw the scene: its ${segment} take ${needed} records, and this device binds at ` +
          `most ${limit}; use fewer ${segment}`,
      );
    }
    this.scope.releaseHolders(heap.binding(segment).buffer);
    heap.startGeneration({ [segment]: Math.min(Math.ceil(1.5 * needed), limit) });
  }
}
