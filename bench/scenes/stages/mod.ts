/** Every stage, as a function of its number of objects. */
import { dense, editedParts, glass, parts, textures, walled } from "./balls.ts";
import { city } from "./city.ts";
import { crowd } from "./crowd.ts";
import {
  churningCubes,
  cubesMovingInBulk,
  cubesOutOfView,
  litCubes,
  movingCubes,
  scatteredCubes,
  stillCubes,
} from "./cubes.ts";
import { shadowedCity, shadowedCubes } from "./shadowed.ts";
import type { Stage } from "./stage.ts";

export const STAGES = {
  parts,
  editedParts,
  glass,
  dense,
  walled,
  textures,
  city,
  crowd,
  stillCubes,
  movingCubes,
  cubesMovingInBulk,
  scatteredCubes,
  churningCubes,
  litCubes,
  cubesOutOfView,
  shadowedCubes,
  shadowedCity,
} satisfies Record<string, (count: number) => Stage>;

export type StageName = keyof typeof STAGES;
