import type { Resource } from "../core/resource.ts";

/**
 * Deno's `mapAsync` maps a buffer before it returns, and only its promise comes 10 ms later. The bytes
 * can be taken at once, but only from a buffer whose promise has come before: with any other, Deno
 * panics. So a texture that is read repeatedly keeps such a buffer.
 */
export class SpareStaging {
  readonly #buffers = new Map<Resource, GPUBuffer | undefined>();

  /** Undefined for a first read, one of another size, and while the buffer is in use. */
  take(texture: Resource, size: number): GPUBuffer | undefined {
    const buffer = this.#buffers.get(texture);
    this.#buffers.set(texture, undefined);
    if (buffer?.size === size) return buffer;
    buffer?.destroy();
  }

  /** Keeps a buffer that has been read, unless its texture has gone or has one already. */
  give(texture: Resource, buffer: GPUBuffer): void {
    if (!this.#buffers.has(texture) || this.#buffers.get(texture)) return buffer.destroy();
    buffer.unmap();
    this.#buffers.set(texture, buffer);
  }

  drop(texture: Resource): void {
    this.#buffers.get(texture)?.destroy();
    this.#buffers.delete(texture);
  }
}
