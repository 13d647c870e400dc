/** A larger read takes so long that 10 ms more do not matter. */
const MOST_BYTES = 64 * 2 ** 20;

/**
 * Deno's `mapAsync` maps a buffer before it returns, and only its promise comes 10 ms later. The bytes
 * can be taken at once, but only from a buffer whose promise has come before: with any other, Deno
 * panics. So when reads of one size repeat, such a buffer is kept for the next.
 */
export class SpareStaging {
  #buffer: GPUBuffer | undefined;
  #lastSize = 0;

  take(size: number): GPUBuffer | undefined {
    if (size !== this.#lastSize) return undefined;
    const buffer = this.#buffer;
    this.#buffer = undefined;
    return buffer;
  }

  /** Keeps or destroys a buffer that has been read. */
  give(buffer: GPUBuffer): void {
    const repeats = buffer.size === this.#lastSize && buffer.size <= MOST_BYTES;
    this.empty();
    this.#lastSize = buffer.size;
    if (!repeats) return buffer.destroy();
    buffer.unmap();
    this.#buffer = buffer;
  }

  empty(): void {
    this.#buffer?.destroy();
    this.#buffer = undefined;
  }
}
