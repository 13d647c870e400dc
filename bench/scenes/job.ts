/** What the runner and a contender's process say to each other. */
import type { StageName } from "./stages/mod.ts";

/** How a contender organises a stage. */
export type Technique =
  /** One object for each thing, and the engine's defaults. */
  | "plain"
  /** One draw for each thing, made as cheap as the engine allows. */
  | "separate"
  /** One draw for each shape. */
  | "instanced"
  /** One mesh for each surface. */
  | "merged"
  /** All shapes in one buffer and all images in one array, culled and sorted object by object. */
  | "batched";

/** What Gantry's renderer can be told to do without. */
export const SWITCHES = ["levelsOfDetail", "occlusion", "pooling"] as const;
export type Switch = typeof SWITCHES[number];

/** One process's work, passed as JSON in its only argument. */
export interface Job {
  readonly stage: StageName;
  readonly count: number;
  readonly width: number;
  readonly height: number;
  readonly technique: Technique;
  readonly without: readonly Switch[];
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
  /** When the GPU finished the first frame, by {@link clock}, less the time to make the stage. */
  readonly firstFrameAt: number;
  /** From an open device and a stage's plain data until the GPU has finished the first frame. */
  readonly firstFrameMs: number;
  /** What a contender spent after its first frame to make later ones quicker. */
  readonly prepareMs?: number;
  /** The most resident memory, in units of 10^6 bytes. */
  readonly peakMegabytes: number;
  readonly steady?: Steady;
}

/** Milliseconds on a clock that all processes share. */
export function clock(): number {
  return performance.timeOrigin + performance.now();
}
