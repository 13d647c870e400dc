import type { BufferDescriptor, BufferHandle } from "../rhi/mod.ts";
import { SceneError } from "../scene/error.ts";
import type { GpuCache } from "./gpu_cache.ts";

const MIB = 2 ** 20;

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
    if (bytes > limit) {
      throw new SceneError(
        "too-large",
        `Cannot draw the scene: its ${label} take ${Math.ceil(bytes / MIB)} MiB, and this device ` +
          `binds at most ${Math.floor(limit / MIB)}; use fewer objects`,
      );
    }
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
