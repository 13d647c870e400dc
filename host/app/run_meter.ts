import type { RunReport } from "./types.ts";

const MAX_FRAMES = 4096;

/** What one frame cost. */
export interface FrameCost {
  readonly cpuMs: number;
  readonly drawCalls: number;
  /** When it was presented, by `performance.now()`. */
  readonly endedMs: number;
}

/** Sums up a run of any length in a fixed amount of memory. */
export class RunMeter {
  readonly #cpuMs = new Float64Array(MAX_FRAMES);
  #frames = 0;
  #firstFrameMs = 0;
  #drawCalls = 0;

  record({ cpuMs, drawCalls, endedMs }: FrameCost): void {
    if (this.#frames === 0) this.#firstFrameMs = endedMs;
    this.#cpuMs[this.#frames++ % MAX_FRAMES] = cpuMs;
    this.#drawCalls = drawCalls;
  }

  report(): RunReport {
    const times = this.#cpuMs.slice(0, this.#frames).sort();
    const middle = (times.length - 1) / 2;
    return {
      frames: this.#frames,
      firstFrameMs: this.#firstFrameMs,
      cpuFrameMs: times.length ? (times[Math.floor(middle)] + times[Math.ceil(middle)]) / 2 : 0,
      drawCalls: this.#drawCalls,
    };
  }
}
