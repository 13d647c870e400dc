/** What the runner and a contender's process say to each other. */

/** What happens in the scene. The camera orbits in all but `moving`. */
export type Activity = "still" | "moving" | "scattered" | "churn" | "lights" | "out-of-view";

/** One process's work, passed as JSON in its only argument. */
export interface Job {
  readonly activity: Activity;
  readonly count: number;
  readonly width: number;
  readonly height: number;
  /** For a peer: its fastest documented mode, or one object per thing. */
  readonly tuned: boolean;
  /** How long to draw for; 0 stops after the first frame. */
  readonly seconds: number;
  /** Receives the last picture as raw RGBA. */
  readonly pixelsFile: string;
}

/** The steady state. Times are in milliseconds per frame. */
export interface Steady {
  readonly cpuMedian: number;
  readonly cpuP99: number;
  /** How many frames the CPU times come from. */
  readonly frames: number;
  readonly wall: number;
  /** JavaScript heap allocated per frame. */
  readonly garbageBytes: number;
}

/** The last line that the process prints. */
export interface Measurement {
  readonly adapter: string;
  /** When the GPU finished the first frame, by {@link clock}. */
  readonly firstFrameAt: number;
  /** The most resident memory, in units of 10^6 bytes. */
  readonly peakMegabytes: number;
  readonly steady?: Steady;
}

/** Milliseconds on a clock that all processes share. */
export function clock(): number {
  return performance.timeOrigin + performance.now();
}

/** The value that a share of the samples do not exceed, by nearest rank. */
export function quantile(samples: readonly number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1];
}
