import type { BufferHandle, BufferUsage } from "../../rhi/mod.ts";
import { SceneError } from "../../scene/error.ts";
import type { Scope } from "./scope.ts";
import { alignUp } from "./struct.ts";

const MIB = 2 ** 20;
const LEAST_SIZE = 4096;
const SIZE_STEP = 256;

/** A buffer that is replaced by a larger one, without its contents, when it is too small. */
export class GrowingBuffer {
  #buffer: BufferHandle | undefined;
  #size = 0;

  constructor(
    private readonly scope: Scope,
    private readonly label: string,
    private readonly usage: readonly BufferUsage[],
  ) {}

  get handle(): BufferHandle {
    this.reserve(0);
    return this.#buffer!;
  }

  /** All of it, for a bind group. */
  get whole(): { readonly buffer: BufferHandle } {
    return { buffer: this.handle };
  }

  /** Makes room for `bytes`, and says whether the contents were lost. */
  reserve(bytes: number): boolean {
    if (this.#buffer !== undefined && bytes <= this.#size) return false;
    const { scope, label, usage } = this;
    const limit = scope.device.limits.maxStorageBufferBindingSize;
    if (bytes > limit) {
      throw new SceneError(
        "too-large",
        `Cannot draw the scene: its ${label} take ${Math.ceil(bytes / MIB)} MiB, and this device ` +
          `binds at most ${Math.floor(limit / MIB)}; use fewer objects`,
      );
    }
    const roomy = alignUp(Math.max(bytes * 1.5, LEAST_SIZE), SIZE_STEP);
    const size = Math.max(bytes, Math.min(roomy, limit - limit % SIZE_STEP));
    // The old buffer goes last, so that running out of memory loses nothing.
    const larger = scope.createBuffer({ label, usage, size });
    scope.release(this.#buffer);
    this.#buffer = larger;
    this.#size = size;
    return true;
  }

  write(data: ArrayBufferView, offset = 0): void {
    if (data.byteLength > 0) this.scope.device.writeBuffer(this.handle, offset, data);
  }
}
