import type { BufferHandle, BufferUsage } from "../../rhi/mod.ts";
import { formatBytes, SceneError } from "../../scene/error.ts";
import type { Scope } from "./scope.ts";
import { alignUp } from "./struct.ts";

const MIN_SIZE = 4096;
const SIZE_STEP = 256;

interface Sized {
  readonly buffer: BufferHandle;
  readonly size: number;
}

/** A buffer that is replaced by a larger one when it is too small. */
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

  get size(): number {
    return this.#size;
  }

  /** Makes room for `bytes`, with some to spare up to `most`, and says whether the contents were lost. */
  reserve(bytes: number, most = Infinity): boolean {
    if (this.#buffer !== undefined && bytes <= this.#size) return false;
    // The old buffer goes last, so that running out of memory loses nothing.
    this.#adopt(this.#create(bytes, most));
    return true;
  }

  /** Makes room for `bytes`, and keeps the contents. The usage must allow copying both ways. */
  reserveKeeping(bytes: number): void {
    const from = this.#buffer;
    if (from !== undefined && bytes <= this.#size) return;
    const larger = this.#create(bytes, Infinity);
    if (from !== undefined) {
      const copy = { from, to: larger.buffer, size: this.#size };
      this.scope.device.submit((encoder) => encoder.copyBuffer(copy));
    }
    this.#adopt(larger);
  }

  write(data: ArrayBufferView, offset = 0): void {
    if (data.byteLength > 0) this.scope.device.writeBuffer(this.handle, offset, data);
  }

  release(): void {
    this.scope.release(this.#buffer);
    this.#buffer = undefined;
    this.#size = 0;
  }

  #adopt({ buffer, size }: Sized): void {
    this.scope.release(this.#buffer);
    this.#buffer = buffer;
    this.#size = size;
  }

  #create(bytes: number, most: number): Sized {
    const { scope, label, usage } = this;
    const limit = scope.device.limits.maxStorageBufferBindingSize;
    if (bytes > limit) {
      throw new SceneError(
        "too-large",
        `Cannot draw the scene: its ${label} take ${formatBytes(bytes)}, and this device ` +
          `binds at most ${formatBytes(limit)}; use fewer objects`,
      );
    }
    const roomy = alignUp(Math.max(bytes * 1.5, MIN_SIZE), SIZE_STEP);
    const size = Math.max(bytes, Math.min(roomy, most, limit - limit % SIZE_STEP));
    return { buffer: scope.createBuffer({ label, usage, size }), size };
  }
}
