import { RhiError } from "../../rhi/errors.ts";
import type { Frame } from "../loop/types.ts";
import type { FramePixels } from "./types.ts";

/** How far drawing may run ahead of the program, and in a browser of the GPU. */
const MAX_FRAMES = 16;
/** Fewer large frames are held, but never fewer than `MIN_FRAMES`. */
const MAX_BYTES = 128 * 2 ** 20;
const MIN_FRAMES = 2;

/** Frames on their way from the GPU to the program, which gets them in order and one at a time. */
export class PixelQueue {
  /** The end of each frame's delivery, oldest first. None rejects. */
  readonly #deliveries: Promise<void>[] = [];
  #failure: { readonly error: unknown } | undefined;

  constructor(
    private readonly onPixels: (frame: FramePixels) => unknown,
    private readonly warn: (message: string) => void,
    private readonly onFailure: () => void,
  ) {}

  /** Resolves once there is room for another frame. */
  async add(frame: Frame, reading: Promise<Uint8Array>): Promise<void> {
    const deliveries = this.#deliveries;
    const before = deliveries.at(-1) ?? Promise.resolve();
    const delivery = before.then(() => this.#deliver(frame, reading)).then(() => {
      deliveries.shift();
    });
    deliveries.push(delivery);
    const fitting = Math.floor(MAX_BYTES / (frame.width * frame.height * 4));
    const maxFrames = Math.max(MIN_FRAMES, Math.min(MAX_FRAMES, fitting));
    while (deliveries.length >= maxFrames) await deliveries[0];
  }

  /** Resolves once every frame has been delivered. */
  async drain(): Promise<void> {
    await this.#deliveries.at(-1);
  }

  /** Throws the error of a delivery that failed. None was made after it. */
  check(): void {
    if (this.#failure) throw this.#failure.error;
  }

  async #deliver(frame: Frame, reading: Promise<Uint8Array>): Promise<void> {
    if (this.#failure) return;
    try {
      const pixels = await reading.catch((error) => {
        if (!(error instanceof RhiError && error.code === "device-lost")) throw error;
        this.warn(`The pixels of frame ${frame.index} were lost with the GPU device`);
      });
      if (pixels) await this.onPixels({ ...frame, pixels });
    } catch (error) {
      this.#failure = { error };
      this.onFailure();
    }
  }
}
