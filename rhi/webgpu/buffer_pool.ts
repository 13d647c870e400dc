import { alignUp } from "../core/check.ts";
import { BUFFER_USAGE, type BufferInfo, type Resource } from "../core/resource.ts";
import type { Queue } from "./queue.ts";

const MAX_SPARES = 64;
const MAX_SPARE_BYTES = 16 * 1024;
const ZEROS = new Uint8Array(MAX_SPARE_BYTES);

/**
 * Reuses the small buffers released last. Deno keeps about a kilobyte of each destroyed buffer
 * until a full garbage collection, and some bytes for good.
 */
export class BufferPool {
  readonly #queue: Queue;
  readonly #spares: { buffer: GPUBuffer; info: BufferInfo }[] = [];

  constructor(queue: Queue) {
    this.#queue = queue;
  }

  /** A spare that fits, zeroed in queue order: work already submitted still sees the old bytes. */
  take({ size, usage }: BufferInfo): GPUBuffer | undefined {
    const index = this.#spares.findLastIndex(({ info }) =>
      info.size === size && info.usage === usage
    );
    if (index < 0) return undefined;
    const [{ buffer }] = this.#spares.splice(index, 1);
    this.#queue.writeBuffer(buffer, 0, ZEROS.subarray(0, alignUp(size, 4)));
    return buffer;
  }

  give(buffer: GPUBuffer, info: BufferInfo): void {
    if (info.size > MAX_SPARE_BYTES) return buffer.destroy();
    if (this.#spares.push({ buffer, info }) > MAX_SPARES) this.#spares.shift()!.buffer.destroy();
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
    size: alignUp(info.size, 4),
    usage,
  });
}
