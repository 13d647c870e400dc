/** What the benchmark adds to the layout of the `cubes` scene. */
import { CubeGrid } from "../../../host/scenes/cubes_layout.ts";
import type { Job } from "../job.ts";

/** Gantry's default background, `#0d1724`, in sRGB. */
export const BACKGROUND = [13 / 255, 23 / 255, 36 / 255] as const;

/** The grid that a job draws. */
export function gridFor({ activity, count }: Job): CubeGrid {
  return activity === "out-of-view" ? tower(count) : new CubeGrid(count);
}

/** Ten grids, one far above the other. The camera orbits the lowest and sees no other. */
function tower(count: number): CubeGrid {
  const lowest = new CubeGrid(Math.ceil(count / 10));
  const storey = 2 * lowest.distance;
  const positions = new Float32Array(count * 3);
  for (let at = 0; at < positions.length; at++) {
    const lift = at % 3 === 1 ? storey * Math.floor(at / lowest.positions.length) : 0;
    positions[at] = lowest.positions[at % lowest.positions.length] + lift;
  }
  const { min, max } = lowest.bounds;
  return {
    count,
    positions,
    bounds: { min, max: [max[0], max[1] + 9 * storey, max[2]] },
    distance: lowest.distance,
    eye: (seconds) => lowest.eye(seconds),
  };
}
