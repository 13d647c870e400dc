/** Stages whose sun casts shadows. */
import { CubeGrid } from "../../../host/scenes/cubes_layout.ts";
import { city } from "./city.ts";
import { movingCubes } from "./cubes.ts";
import type { Stage } from "./stage.ts";

/** A peer's one map of the city reaches this far from the walker. Gantry's reach the horizon. */
const CITY_SHADOW_RADIUS = 200;

export function shadowedCubes(count: number): Stage {
  const radius = Math.hypot(...new CubeGrid(count).bounds.max);
  return { ...movingCubes(count), shadows: { center: [0, 0, 0], radius } };
}

export function shadowedCity(count: number): Stage {
  const stage = city(count);
  const [x, , z] = stage.pose(0).eye;
  const radius = CITY_SHADOW_RADIUS;
  return { ...stage, shadows: { center: [x, 0, z - radius / 2], radius } };
}
