/** The command line's `cubes` scene, and variations on it. */
import {
  BOX_SIZES,
  CubeGrid,
  FINISHES,
  FOV_Y,
  KINDS,
  materialOf,
  meshOf,
} from "../../../host/scenes/cubes_layout.ts";
import type { Vec3 } from "../../../scene/mod.ts";
import { scatterer } from "./scatter.ts";
import { box } from "./shapes.ts";
import { numbered, type PointLight, type Stage } from "./stage.ts";

const POINT_LIGHTS = 256;
const REPLACED_PER_FRAME = 1000;

/** The camera orbits the grid. */
function around(grid: CubeGrid, positions: Float32Array = grid.positions): Stage {
  const count = positions.length / 3;
  return {
    shapes: BOX_SIZES.map(box),
    boxSizes: BOX_SIZES,
    surfaces: FINISHES,
    count,
    shapeOf: numbered(count, meshOf),
    surfaceOf: numbered(count, materialOf),
    positions,
    lens: { fovY: FOV_Y, near: grid.distance / 10, far: grid.distance * 2 },
    pose: (seconds) => ({ eye: grid.eye(seconds), target: [0, 0, 0] }),
  };
}

export function stillCubes(count: number): Stage {
  return around(new CubeGrid(count));
}

/** Every cube bobs before a still camera. */
export function movingCubes(count: number): Stage {
  const still = stillCubes(count);
  return { ...still, allMove: true, pose: () => still.pose(0) };
}

export function cubesMovingInBulk(count: number): Stage {
  return { ...movingCubes(count), inBulk: true };
}

/** One in a hundred moves, and others in each frame. */
export function scatteredCubes(count: number): Stage {
  const next = scatterer(count);
  return {
    ...stillCubes(count),
    nextEdits: () => ({ moved: next(count / 100), replaced: [], withNewMeshes: false }),
  };
}

export function churningCubes(count: number): Stage {
  const next = scatterer(count);
  return {
    ...stillCubes(count),
    nextEdits: () => ({ moved: [], replaced: next(REPLACED_PER_FRAME), withNewMeshes: false }),
  };
}

/** Lights are spread just outside the grid's top and four sides, where they light what shows. */
export function litCubes(count: number): Stage {
  const grid = new CubeGrid(count);
  const [across, up] = grid.bounds.max;
  const range = Math.max(2, across / 6);
  const out = across + range / 5;
  const pointLights = Array.from({ length: POINT_LIGHTS }, (_, light): PointLight => {
    const u = (2 * (light + 0.5) / POINT_LIGHTS - 1) * across;
    const v = 2 * (Math.floor(light / 5) * 0.618034 % 1) - 1;
    const places: Vec3[] = [
      [u, up + range / 5, v * across],
      [u, v * up, out],
      [u, v * up, -out],
      [out, v * up, u],
      [-out, v * up, u],
    ];
    const color = FINISHES[light % KINDS].baseColor;
    return { position: places[light % 5], color, range, intensity: range ** 2 };
  });
  return { ...around(grid), pointLights };
}

/** Ten grids, one far above the other. The camera orbits the lowest and sees no other. */
export function cubesOutOfView(count: number): Stage {
  const lowest = new CubeGrid(Math.ceil(count / 10));
  const storey = 2 * lowest.distance;
  const positions = new Float32Array(count * 3);
  for (let at = 0; at < positions.length; at++) {
    const lift = at % 3 === 1 ? storey * Math.floor(at / lowest.positions.length) : 0;
    positions[at] = lowest.positions[at % lowest.positions.length] + lift;
  }
  return around(lowest, positions);
}
