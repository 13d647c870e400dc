/** Who competes, and in what. */
import type { Activity } from "./job.ts";

/** A program, and the mode that it runs in. */
interface Entrant {
  /** Its module, relative to this folder and without the extension. */
  readonly program: string;
  readonly tuned: boolean;
}

export const CONTENDERS = {
  "floor": { program: "contenders/floor", tuned: true },
  "gantry": { program: "contenders/gantry", tuned: false },
  "three-tuned": { program: "peers/three", tuned: true },
  "babylon-tuned": { program: "peers/babylon", tuned: true },
  "playcanvas-tuned": { program: "peers/playcanvas", tuned: true },
  "three": { program: "peers/three", tuned: false },
  "babylon": { program: "peers/babylon", tuned: false },
  "playcanvas": { program: "peers/playcanvas", tuned: false },
} as const satisfies Record<string, Entrant>;

export type ContenderName = keyof typeof CONTENDERS;

export const TUNED_PEERS = ["three-tuned", "babylon-tuned", "playcanvas-tuned"] as const;
export const PLAIN_PEERS = ["three", "babylon", "playcanvas"] as const;
export const PEERS = [...TUNED_PEERS, ...PLAIN_PEERS] as const;

/** The numbers of objects that the targets are set for. */
export const COUNTS = { first: 1000, small: 10_000, main: 100_000, large: 1_000_000 };

export interface Case {
  readonly activity: Activity;
  readonly count: keyof typeof COUNTS;
  /** The floor comes first, since the others' pictures are compared with its. */
  readonly contenders: readonly ContenderName[];
  /** Multiplies the time that each draws for. Comparing CPU times takes a well warmed JIT. */
  readonly length: number;
  /** Where the floor does not compete: the case in which it draws the same outline. */
  readonly outline?: "still";
}

const PAIR = ["floor", "gantry"] as const;
const AGAINST_TUNED = { count: "main", contenders: [...PAIR, ...TUNED_PEERS], length: 2 } as const;
const ALONE = { count: "main", contenders: ["gantry"], length: 1, outline: "still" } as const;
const LARGE = { count: "large", contenders: PAIR, length: 0.75 } as const;
/** The plain peers would take seconds for each frame of the main count. */
const SMALL = { count: "small", contenders: [...PAIR, ...PLAIN_PEERS], length: 0.75 } as const;

export const CASES = {
  "still": { activity: "still", ...AGAINST_TUNED },
  "moving": { activity: "moving", ...AGAINST_TUNED },
  "scattered": { activity: "scattered", ...ALONE },
  "churn": { activity: "churn", ...ALONE },
  "lights": { activity: "lights", ...ALONE },
  "large-still": { activity: "still", ...LARGE },
  "large-moving": { activity: "moving", ...LARGE },
  "out-of-view": { activity: "out-of-view", ...LARGE },
  "first-frame": { activity: "still", count: "first", contenders: [...PAIR, ...PEERS], length: 0 },
  "small-still": { activity: "still", ...SMALL },
  "small-moving": { activity: "moving", ...SMALL },
} as const satisfies Record<string, Case>;

export type CaseName = keyof typeof CASES;
