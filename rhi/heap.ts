import {
  alignUp,
  checkAligned,
  checkBytes,
  checkChoice,
  checkInteger,
  MAX_UINT32,
  quote,
  refuse,
} from "./core/check.ts";
import { nameOf } from "./core/resource.ts";
import type { BufferRange, Labelled } from "./descriptors.ts";
import type { Device } from "./device.ts";
import type { BufferHandle } from "./handles.ts";
import { RunAllocator } from "./run_allocator.ts";

/** One of a heap's two arrays of records. */
export type HeapSegment = "objects" | "materials";

/** Describes one segment of a heap. */
export interface HeapSegmentDescriptor {
  /** Bytes in a record, a multiple of 4: the stride of the shader's array. */
  readonly recordSize: number;
  /** The records reserved at first. The device's alignment may raise it, and never lowers it. */
  readonly capacity: number;
  /** The most bytes it may ever take. The default is the most that the device can bind. */
  readonly maxBytes?: number;
}

/** Describes a heap. */
export interface DescriptorHeapDescriptor extends Labelled {
  /** The segment for objects' records. */
  readonly objects: HeapSegmentDescriptor;
  /** The segment for materials' records. */
  readonly materials: HeapSegmentDescriptor;
  /** The most bytes that both may take together. The default is 2³² − 1. */
  readonly maxBytes?: number;
}

/** New capacities, in records. A segment that is left out keeps its own. */
export type HeapCapacities = Readonly<Partial<Record<HeapSegment, number>>>;

interface Segment {
  readonly name: HeapSegment;
  readonly recordSize: number;
  readonly maxBytes: number;
  readonly runs: RunAllocator;
  bytes: number;
  buffer?: BufferHandle;
}

const SEGMENTS: readonly HeapSegment[] = ["objects", "materials"];

/**
 * The records that shaders index. An address is a record's index in its segment's binding, and
 * stays the same until the record is freed, through every generation.
 *
 * Each segment is a buffer of its own, so one dispatch can write objects while it reads materials.
 *
 * ```ts
 * import { DescriptorHeap } from "@gantry/gantry/rhi";
 * import { createNullDevice } from "@gantry/gantry/rhi/null";
 *
 * await using device = createNullDevice();
 * using heap = new DescriptorHeap(device, {
 *   objects: { recordSize: 64, capacity: 1024 },
 *   materials: { recordSize: 16, capacity: 64 },
 * });
 * const gold = heap.allocate("materials");
 * heap.write("materials", gold, new Float32Array([1, 0.77, 0.34, 1]));
 * if (!heap.canAllocate("objects", 5000)) heap.startGeneration({ objects: 8192 });
 * ```
 */
export class DescriptorHeap implements Disposable {
  readonly #device: Device;
  readonly #label: string;
  readonly #maxBytes: number;
  readonly #segments: Record<HeapSegment, Segment>;
  #generation = 0;
  #published = false;
  /** Why the heap can no longer be used. */
  #invalid: string | undefined;

  /** Reserves both segments, or fails and holds nothing. */
  constructor(device: Device, descriptor: DescriptorHeapDescriptor) {
    this.#device = device;
    this.#label = descriptor.label ?? "heap";
    const action = `create heap ${quote(this.#label)}`;
    const checkLimit = (name: string, bytes = MAX_UINT32): number =>
      checkInteger(action, name, bytes, 1, MAX_UINT32, "limit-exceeded");
    const define = (name: HeapSegment): Segment => {
      const { recordSize, maxBytes } = descriptor[name];
      checkInteger(action, `${name}.recordSize`, recordSize, 4, MAX_UINT32, "limit-exceeded");
      checkAligned(action, `${name}.recordSize`, recordSize, 4);
      const { maxStorageBufferBindingSize, maxBufferSize } = device.limits;
      const limit = Math.min(
        checkLimit(`${name}.maxBytes`, maxBytes),
        maxStorageBufferBindingSize,
        maxBufferSize,
      );
      return { name, recordSize, maxBytes: limit, runs: new RunAllocator(), bytes: 0 };
    };
    this.#maxBytes = checkLimit("maxBytes", descriptor.maxBytes);
    this.#segments = { objects: define("objects"), materials: define("materials") };
    const { objects, materials } = descriptor;
    this.#replace(this.#plan(action, { objects: objects.capacity, materials: materials.capacity }));
  }

  /** Counts calls of `startGeneration`, from 0. */
  get generation(): number {
    return this.#generation;
  }

  /** The records that a segment has room for now. */
  capacity(segment: HeapSegment): number {
    return this.#get("ask a heap's capacity", segment).runs.capacity;
  }

  /** The records that a segment could grow to, while the other keeps its size. */
  limit(segment: HeapSegment): number {
    const { maxBytes, recordSize } = this.#get("ask a heap's limit", segment);
    const other = this.#segments[segment === "objects" ? "materials" : "objects"];
    const bytes = Math.min(maxBytes, this.#maxBytes - other.bytes);
    return Math.floor(
      (bytes - bytes % this.#device.limits.minStorageBufferOffsetAlignment) / recordSize,
    );
  }

  /**
   * Raises a segment's capacity, until the first allocation of this generation in either segment.
   * If the device cannot supply the memory, the whole heap becomes invalid.
   */
  reserve(segment: HeapSegment, capacity: number): void {
    const action = `reserve ${quote(capacity)} ${segment} in heap ${quote(this.#label)}`;
    if (this.#get(action, segment).runs.capacity >= capacity) return;
    if (this.#published) {
      refuse(
        "heap-published",
        action,
        `generation ${this.#generation} has published addresses; call startGeneration`,
      );
    }
    const plan = this.#plan(action, { [segment]: capacity });
    try {
      this.#replace(plan);
    } catch (error) {
      this.#invalidate("a reservation failed; create a new heap");
      throw error;
    }
  }

  /** Whether `allocate` would find room for a run. */
  canAllocate(segment: HeapSegment, count = 1): boolean {
    const action = "allocate in a heap";
    const { runs } = this.#get(action, segment);
    return runs.canAllocate(checkInteger(action, "count", count, 1, Infinity));
  }

  /** Allocates consecutive records and returns the first address. They keep any earlier bytes. */
  allocate(segment: HeapSegment, count = 1): number {
    const action = "allocate in a heap";
    const { runs } = this.#get(action, segment);
    const index = runs.allocate(checkInteger(action, "count", count, 1, Infinity));
    if (index === undefined) {
      const problem =
        `its capacity of ${runs.capacity} has no such run free; call startGeneration with more`;
      refuse("heap-full", `allocate ${count} ${segment} in heap ${quote(this.#label)}`, problem);
    }
    this.#published = true;
    return index;
  }

  /** Frees the whole run that starts at an address. Nothing else moves. */
  free(segment: HeapSegment, index: number): void {
    const action = "free heap records";
    const { runs } = this.#get(action, segment);
    checkInteger(action, "the address", index, 0, MAX_UINT32);
    if (!runs.free(index)) {
      refuse(
        "stale-handle",
        action,
        `no run of ${segment} in heap ${quote(this.#label)} starts at ${index}`,
      );
    }
  }

  /** Writes from the start of a record on, across as many as the data covers. */
  write(segment: HeapSegment, index: number, data: ArrayBufferView): void {
    const action = "write heap records";
    const { runs, recordSize, buffer } = this.#get(action, segment);
    const bytes = checkBytes(action, data);
    checkInteger(
      action,
      "the address",
      index,
      0,
      runs.capacity - Math.ceil(bytes.length / recordSize),
    );
    this.#device.writeBuffer(buffer!, index * recordSize, bytes);
  }

  /** The range for a "storage" or "read-only-storage" entry. A change of capacity replaces it. */
  binding(segment: HeapSegment): Required<BufferRange> {
    const { buffer, runs, recordSize } = this.#get("bind a heap", segment);
    return { buffer: buffer!, offset: 0, size: runs.capacity * recordSize };
  }

  /**
   * Grows segments at any time, keeping addresses and contents. Release the bind groups on a
   * growing segment first. If it fails, the current generation stays as it was.
   */
  startGeneration(capacities: HeapCapacities = {}): void {
    const action = `start generation ${this.#generation + 1} of heap ${quote(this.#label)}`;
    this.#checkValid(action);
    this.#replace(this.#plan(action, capacities));
    this.#generation++;
    this.#published = false;
  }

  /** Releases the heap's buffers. Release the bind groups on them first. */
  close(): void {
    for (const name of SEGMENTS) {
      this.#checkUnbound(`close heap ${quote(this.#label)}`, this.#segments[name]);
    }
    this.#invalidate("it has been closed");
  }

  /** The same as `close`. */
  [Symbol.dispose](): void {
    this.close();
  }

  #checkValid(action: string): void {
    if (this.#invalid !== undefined) refuse("heap-invalid", action, this.#invalid);
  }

  #get(action: string, segment: HeapSegment): Segment {
    this.#checkValid(action);
    return this.#segments[checkChoice(action, "the segment", segment, SEGMENTS)];
  }

  #checkUnbound(action: string, { name, buffer }: Segment): void {
    if (buffer === undefined || !this.#device.isLive(buffer)) return;
    const [holder] = this.#device.dependants(buffer);
    if (holder) {
      refuse(
        "in-use",
        action,
        `${nameOf(holder.kind, holder.label)} holds its ${name}; release that first`,
      );
    }
  }

  /** Checks new capacities, and returns the new byte size of each segment that must grow. */
  #plan(action: string, capacities: HeapCapacities): Map<Segment, number> {
    const plan = new Map<Segment, number>();
    let total = 0;
    for (const name of SEGMENTS) {
      const segment = this.#segments[name];
      const capacity = capacities[name] ?? segment.runs.capacity;
      checkInteger(action, `the capacity for ${name}`, capacity, 1, MAX_UINT32, "limit-exceeded");
      const wanted = alignUp(
        capacity * segment.recordSize,
        this.#device.limits.minStorageBufferOffsetAlignment,
      );
      if (wanted > segment.maxBytes) {
        refuse(
          "limit-exceeded",
          action,
          `${capacity} ${name} take ${wanted} bytes; the segment's limit is ${segment.maxBytes}`,
        );
      }
      total += Math.max(wanted, segment.bytes);
      if (wanted > segment.bytes) plan.set(segment, wanted);
    }
    if (total > this.#maxBytes) {
      refuse(
        "limit-exceeded",
        action,
        `the segments take ${total} bytes together; the limit is ${this.#maxBytes}`,
      );
    }
    for (const segment of plan.keys()) this.#checkUnbound(action, segment);
    return plan;
  }

  /** Carries out all of a plan or none of it. */
  #replace(plan: Map<Segment, number>): void {
    const device = this.#device;
    const buffers = new Map<Segment, BufferHandle>();
    try {
      for (const [segment, size] of plan) {
        const label = `${this.#label} ${segment.name}`;
        buffers.set(
          segment,
          device.createBuffer({ label, size, usage: ["storage", "copy-src", "copy-dst"] }),
        );
      }
      const occupied = [...buffers].filter(([segment]) => segment.runs.top > 0);
      if (occupied.length > 0) {
        device.submit((encoder) => {
          for (const [{ buffer, runs, recordSize }, to] of occupied) {
            encoder.copyBuffer({ from: buffer!, to, size: runs.top * recordSize });
          }
        });
      }
    } catch (error) {
      for (const buffer of buffers.values()) device.release(buffer);
      throw error;
    }
    for (const [segment, bytes] of plan) {
      if (segment.buffer !== undefined) device.release(segment.buffer);
      segment.buffer = buffers.get(segment);
      segment.bytes = bytes;
      segment.runs.capacity = Math.floor(bytes / segment.recordSize);
    }
  }

  /** A buffer that a bind group still holds is left for `close`. */
  #invalidate(reason: string): void {
    this.#invalid ??= reason;
    for (const { buffer } of Object.values(this.#segments)) {
      if (buffer === undefined || !this.#device.isLive(buffer)) continue;
      if (this.#device.dependants(buffer).length === 0) this.#device.release(buffer);
    }
  }
}
