import { alignUp } from "../core/check.ts";
import { BUFFER_USAGE, type BufferInfo, type Resource } from "../core/resource.ts";
import type { Memory } from "./memory.ts";
import type { Queue } from "./queue.ts";

const MAX_SPARES = 64;
const MAX_SPARE_BYTES = 16 * 1024;
const ZEROS = new Uint8Array(MAX_SPARE_BYTES);

/** Small buffers take a power of two, so that one spare serves many sizes. */
function allocatedBytes(size: number): number {
  return size > MAX_SPARE_BYTES ? alignUp(size, 4) : 2 ** Math.max(2, Math.ceil(Math.log2(size)));
}

/**
 * Reuses the small buffers released last. Deno keeps about a kilobyte of each destroyed buffer
 * until a full garbage collection, and some bytes for good.
 */
export class BufferPool {
  readonly #queue: Queue;
  readonly #memory: Memory;
  readonly #spares: { buffer: GPUBuffer; bytes: number; usage: number }[] = [];

  constructor(queue: Queue, memory: Memory) {
    this.#queue = queue;
    this.#memory = memory;
  }

  /** A spare that fits, zeroed in queue order: work already submitted still sees the old bytes. */
  take({ size, usage }: BufferInfo): GPUBuffer | undefined {
    const bytes = allocatedBytes(size);
    const index = this.#spares.findLastIndex((spare) =>
      spare.bytes === bytes && spare.usage === usage
    );
    if (index < 0) return undefined;
    const { buffer } = this.#spares[index];
    const clear = (): void => this.#queue.writeBuffer(buffer, 0, ZEROS.subarray(0, bytes));
    this.#memory.upload("create a buffer", 1, bytes, clear);
    this.#spares.splice(index, 1);
    return buffer;
  }

  give(buffer: GPUBuffer, { size, usage }: BufferInfo): void {
    if (size > MAX_SPARE_BYTES) return buffer.destroy();
    this.#spares.push({ buffer, bytes: allocatedBytes(size), usage });
    if (this.#spares.length > MAX_SPARES) this.#spares.shift()!.buffer.destroy();
  }

  empty(): void {
    for (const { buffer } of this.#spares.splice(0)) buffer.destroy();
  }
}

export function createBuffer(device: GPUDevice, { label, info }: Resource<"buffer">): GPUBuffer {
  let usage = GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  if (info.usage & BUFFER_USAGE.vertex) usage |= GPUBufferUsage.VERTEX;
  if (info.usage & BUFFER_USAGE.index) usage |= GPUBufferUsage.INDEX;
  if (info.usage & BUFFER_USAGE.uniform) usage |= GPUBufferUsage.UNIFORM;
  if (info.usage & BUFFER_USAGE.storage) usage |= GPUBufferUsage.STORAGE;
  if (info.usage & BUFFER_USAGE.indirect) usage |= GPUBufferUsage.INDIRECT;
  // Deno cannot rename a buffer, so one that may be reused goes without a name.
  return device.createBuffer({
    label: info.size > MAX_SPARE_BYTES ? label : "",
    size: allocatedBytes(info.size),
    usage,
  });
}
