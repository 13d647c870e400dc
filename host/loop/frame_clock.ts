import type { WindowSize } from "../../platform/window/mod.ts";
import type { Frame, RunOptions } from "./types.ts";

/** Counts a run's frames and keeps its time. */
export class FrameClock {
  #drawn = 0;
  /** The frames that were drawn, and those that would have shown nothing new. */
  #steps = 0;
  #time = 0;
  #lastMs: number | undefined;
  readonly #frames: number;
  readonly #step: number | undefined;

  constructor({ frames = Infinity, step }: RunOptions) {
    if (!(frames >= 0 && Math.floor(frames) === frames)) {
      throw new RangeError(`Cannot run for ${frames} frames: give a whole number of at least 0`);
    }
    if (step !== undefined && !(step >= 0 && Number.isFinite(step))) {
      throw new RangeError(`Cannot step by ${step} seconds: give a finite number of at least 0`);
    }
    this.#frames = frames;
    this.#step = step;
  }

  get finished(): boolean {
    return this.#drawn >= this.#frames;
  }

  get isLast(): boolean {
    return this.#drawn === this.#frames - 1;
  }

  /** The frame to draw now. */
  begin({ width, height }: WindowSize): Frame {
    const now = performance.now();
    const before = this.#time;
    if (this.#step === undefined) this.#time += (now - (this.#lastMs ?? now)) / 1000;
    else this.#time = this.#steps * this.#step;
    this.#lastMs = now;
    return { index: this.#drawn, time: this.#time, delta: this.#time - before, width, height };
  }

  /** Notes that the frame was drawn and not skipped. */
  count(): void {
    this.#drawn++;
    this.#steps++;
  }

  /** Notes that the frame needed no drawing. Its time has passed all the same. */
  pass(): void {
    this.#steps++;
  }

  /** Stops the time until the next frame. */
  hold(): void {
    this.#lastMs = undefined;
  }
}
