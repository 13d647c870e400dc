/** Reads a texture's pixels back within one call, as presenting by copy does for each frame. */

import type { Pixels } from "../window/pixels.ts";

const BYTES_PER_PIXEL = 4;
/** WebGPU's alignment for the rows of a copy to a buffer. */
const ROW_ALIGNMENT = 256;

/**
 * Deno's `mapAsync` maps the buffer before it returns, and only its promise comes 10 ms later. So
 * the pixels are taken at once: no frame is late, and a loop that never yields still shows.
 */
export class FrameReader {
  readonly #device: GPUDevice;
  readonly #texture: GPUTexture;
  readonly #bytesPerRow: number;
  readonly #buffer: GPUBuffer;

  /** The texture is `bgra8unorm` or `rgba8unorm`, or the sRGB form of either. */
  constructor(device: GPUDevice, texture: GPUTexture) {
    this.#device = device;
    this.#texture = texture;
    this.#bytesPerRow = Math.ceil(texture.width * BYTES_PER_PIXEL / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    this.#buffer = device.createBuffer({
      label: "window frame's readback",
      size: this.#bytesPerRow * texture.height,
      usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
      // Deno panics in `getMappedRange` unless it has seen the buffer mapped at some time.
      mappedAtCreation: true,
    });
    unlessInvalid(() => this.#buffer.unmap());
  }

  /** Submits the copy. */
  start(): void {
    const texture = this.#texture;
    const encoder = this.#device.createCommandEncoder();
    encoder.copyTextureToBuffer(
      { texture },
      { buffer: this.#buffer, bytesPerRow: this.#bytesPerRow },
      [texture.width, texture.height],
    );
    this.#device.queue.submit([encoder.finish()]);
  }

  /**
   * Waits for the copy, and lends the pixels to `use`. That is not called if the device is lost or
   * had no memory for the frame, which the device reports by itself.
   */
  finish(use: (pixels: Pixels) => void): void {
    // Deno panics if the driver first tells of a loss during its wait. A submission has the driver
    // tell now, and on a device that is known to be lost `mapAsync` fails before it waits.
    this.#device.queue.submit([]);
    this.#buffer.mapAsync(GPUMapMode.READ).catch(() => {});
    const bytes = unlessInvalid(() => new Uint8Array(this.#buffer.getMappedRange()));
    if (!bytes) return;
    try {
      const { width, height, format } = this.#texture;
      if (format.startsWith("rgba")) swapRedAndBlue(bytes);
      use({ bytes, width, height, bytesPerRow: this.#bytesPerRow });
    } finally {
      this.#buffer.unmap();
    }
  }

  destroy(): void {
    this.#buffer.destroy();
  }
}

function unlessInvalid<T>(useBuffer: () => T): T | undefined {
  try {
    return useBuffer();
  } catch (error) {
    if ((error as Error).name === "OperationError") return undefined;
    throw error;
  }
}

function swapRedAndBlue(bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length; at += BYTES_PER_PIXEL) {
    const red = bytes[at];
    bytes[at] = bytes[at + 2];
    bytes[at + 2] = red;
  }
}
