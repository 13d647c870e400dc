import type { BufferDescriptor, BufferHandle } from "../rhi/mod.ts";
import type { GpuCache } from "./gpu_cache.ts";

/** A buffer that is replaced by a larger one, without its contents, when it is too small. */
export class GrowingBuffer {
  #handle: BufferHandle | undefined;
  #size = 0;

  constructor(
    private readonly cache: GpuCache,
    private readonly label: string,
    private readonly usage: BufferDescriptor["usage"],
  ) {}

  get handle(): BufferHandle {
    this.reserve(0);
    return this.#handle!;
  }

  /** Makes room for `bytes`, and says whether the contents were lost. */
  reserve(bytes: number): boolean {
    if (this.#handle !== undefined && bytes <= this.#size) return false;
    const { cache: { device }, label, usage } = this;
    const roomy = Math.ceil(Math.max(bytes * 1.5, 4096) / 256) * 256;
    const limit = device.limits.maxStorageBufferBindingSize;
    const size = Math.max(bytes, Math.min(roomy, limit - limit % 256));
    this.dispose();
    this.#handle = device.createBuffer({ label, usage, size });
    this.#size = size;
    return true;
  }

  write(data: ArrayBufferView, offset = 0): void {
    if (data.byteLength > 0) this.cache.device.writeBuffer(this.handle, offset, data);
  }

  dispose(): void {
    if (this.#handle === undefined) return;
    this.cache.dropGroups();
    this.cache.device.release(this.#handle);
    this.#handle = undefined;
  }
}
