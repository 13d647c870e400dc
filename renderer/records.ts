import { DescriptorHeap } from "../rhi/mod.ts";
import type { GpuCache, Slot } from "./gpu_cache.ts";

/** The size of `Object` in records.wgsl. */
export const OBJECT_WORDS = 16;

type Segment = "objects" | "materials";

/** The descriptor heap, grown by new generations. An object's record is at its slot. */
export class Records {
  readonly heap: DescriptorHeap;
  #objectCount = 0;

  constructor(private readonly cache: GpuCache) {
    this.heap = new DescriptorHeap(cache.device, {
      objects: { recordSize: OBJECT_WORDS * 4, capacity: 1024 },
      materials: { recordSize: 16, capacity: 1024 },
    });
  }

  reserveObjects(count: number): void {
    if (count <= this.#objectCount) return;
    this.allocate("objects", count - this.#objectCount);
    this.#objectCount = count;
  }

  allocate(segment: Segment, count: number): number {
    if (!this.heap.canAllocate(segment, count)) {
      const capacity = this.heap.capacity(segment);
      const needed = (segment === "objects" ? this.#objectCount : capacity) + count;
      const roomy = Math.min(Math.ceil(1.5 * needed), this.heap.limit(segment));
      this.cache.dropGroups();
      this.heap.startGeneration({ [segment]: Math.max(needed, roomy) });
    }
    return this.heap.allocate(segment, count);
  }

  slot(segment: Segment, kind: "storage" | "read-only-storage" = "read-only-storage"): Slot {
    return [{ kind }, this.heap.binding(segment)];
  }
}
