import type { Display } from "../support/display.ts";
import { isNear, pixelAt } from "../support/image.ts";
import { type Child, spawnDeno } from "../support/process.ts";
import type { Imitation } from "./imitation/mod.ts";

/** A running `programs/canvas.ts`. */
export class CanvasProgram implements AsyncDisposable {
  readonly #child: Child;
  readonly #ready: Promise<unknown>;

  constructor(private readonly display: Display, system: Imitation) {
    this.#child = spawnDeno("tests/systems/programs/canvas.ts", system.options(display.env));
    this.#ready = this.#child.waitForLine("ready");
  }

  /** Clears frames to a colour, after resizing the window if a size is given. */
  async draw(color: number[], { frames = 1, size }: { frames?: number; size?: number[] } = {}) {
    await this.#ready;
    await this.#child.send(JSON.stringify({ color, frames, size }));
    const [, ...numbers] = (await this.#child.waitForLine(/^drawn /)).split(" ");
    const [width, height, elapsedMs] = numbers.map(Number);
    return { width, height, elapsedMs };
  }

  /** Waits until the X server shows this colour in the window's last pixel. */
  async shows(color: number[]): Promise<void> {
    await this.#ready;
    await this.display.waitForScreenshot(
      (image) => isNear(pixelAt(image, image.width - 1, image.height - 1), color, 0),
      await this.display.waitForWindow("Canvas"),
    );
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#child[Symbol.asyncDispose]();
  }
}
