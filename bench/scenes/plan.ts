/** Who competes, and in what. */
import type { Switch, Technique } from "./job.ts";
import {
  colorFault,
  type Comparison,
  lightingFault,
  outlineFault,
  shadowFault,
} from "./picture.ts";
import type { StageName } from "./stages/mod.ts";

/** A program, and the mode that it runs in. */
interface Entrant {
  /** Its module, relative to this folder and without the extension. */
  readonly program: string;
  /** Whether it uses the case's technique, or one object for each thing. */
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

export interface Case {
  readonly stage: StageName;
  /** The number of objects that the targets are set for. */
  readonly count: number;
  /** The others' pictures are compared with that of the first one that runs. */
  readonly contenders: readonly ContenderName[];
  /** The quickest way that the tuned peers have. */
  readonly technique: Technique;
  /** Multiplies the time that each draws for. Comparing CPU times takes a well warmed JIT. */
  readonly length: number;
  /** Gantry's program, where it is not the usual one. */
  readonly gantryProgram?: string;
  /** What Gantry does without. */
  readonly without?: readonly Switch[];
  /** How pictures must agree; by default in outline and colour. */
  readonly comparisons?: readonly Comparison[];
  /** Those that blend in no order, and so agree with the rest only in outline. */
  readonly unsorted?: readonly ContenderName[];
  /** Where Gantry competes alone: the case whose picture its own is compared with. */
  readonly lookalike?: "cubes";
}

const TUNED = ["three-tuned", "playcanvas-tuned"] as const;
const REAL = { contenders: [...TUNED, "gantry"], length: 0.5 } as const;

const PAIR = ["floor", "gantry"] as const;
const CUBES = { count: 100_000, technique: "instanced" } as const;
const AGAINST_TUNED = { ...CUBES, contenders: [...PAIR, ...TUNED_PEERS], length: 2 } as const;
const ALONE = { ...CUBES, contenders: ["gantry"], length: 1, lookalike: "cubes" } as const;
const LARGE = { ...CUBES, count: 1_000_000, contenders: PAIR, length: 0.75 } as const;
/** The plain peers would take seconds for each frame of the main count. */
const SMALL = {
  ...CUBES,
  count: 10_000,
  contenders: [...PAIR, ...PLAIN_PEERS],
  length: 0.75,
} as const;

export const CASES = {
  "parts": { ...REAL, stage: "parts", count: 20_000, technique: "merged" },
  "parts-edited": { ...REAL, stage: "editedParts", count: 20_000, technique: "merged" },
  "glass": {
    ...REAL,
    stage: "glass",
    count: 20_000,
    technique: "instanced",
    // Plain three.js sorts, and so shows the right picture.
    contenders: ["three", ...REAL.contenders],
    unsorted: TUNED,
  },
  "dense": { ...REAL, stage: "dense", count: 5000, technique: "instanced" },
  "walled": {
    ...REAL,
    stage: "walled",
    count: 5000,
    technique: "instanced",
    without: ["levelsOfDetail"],
  },
  "textures": { ...REAL, stage: "textures", count: 2000, technique: "separate" },
  "city": {
    ...REAL,
    stage: "city",
    count: 50_000,
    technique: "batched",
    comparisons: [colorFault],
  },
  "crowd": {
    stage: "crowd",
    count: 1000,
    technique: "instanced",
    contenders: [...TUNED, "three", "playcanvas", "gantry"],
    gantryProgram: "contenders/gantry_crowd",
    length: 1,
  },
  "cubes": { ...AGAINST_TUNED, stage: "stillCubes" },
  "cubes-moving": { ...AGAINST_TUNED, stage: "movingCubes" },
  "cubes-bulk": { ...AGAINST_TUNED, stage: "cubesMovingInBulk" },
  "cubes-shadows": {
    ...REAL,
    ...CUBES,
    stage: "shadowedCubes",
    length: 2,
    comparisons: [outlineFault, shadowFault],
  },
  "city-shadows": {
    ...REAL,
    stage: "shadowedCity",
    count: 50_000,
    technique: "batched",
    comparisons: [colorFault],
  },
  // These stay where they last bobbed to, so only the outline is that of the still cubes.
  "scattered": { ...ALONE, stage: "scatteredCubes", comparisons: [outlineFault] },
  "churn": { ...ALONE, stage: "churningCubes" },
  "lights": { ...ALONE, stage: "litCubes", comparisons: [outlineFault, lightingFault] },
  "large-still": { ...LARGE, stage: "stillCubes" },
  "large-moving": { ...LARGE, stage: "movingCubes" },
  "out-of-view": { ...LARGE, stage: "cubesOutOfView" },
  "start": {
    ...CUBES,
    stage: "stillCubes",
    count: 1000,
    contenders: [...PAIR, ...PEERS],
    length: 0,
  },
  "small-still": { ...SMALL, stage: "stillCubes" },
  "small-moving": { ...SMALL, stage: "movingCubes" },
} as const satisfies Record<string, Case>;

export type CaseName = keyof typeof CASES;

export function programOf(name: CaseName, contender: ContenderName): string {
  const { gantryProgram }: Case = CASES[name];
  return (contender === "gantry" && gantryProgram) || CONTENDERS[contender].program;
}
