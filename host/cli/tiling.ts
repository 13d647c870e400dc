import type { View } from "../../renderer/mod.ts";
import { Camera, type Vec3 } from "../../scene/mod.ts";

type Tile = readonly [x: number, y: number, width: number, height: number];

/** For 1 to 4 views: their parts of the frame, the main camera's first. */
const TILINGS: readonly (readonly Tile[])[] = [
  [[0, 0, 1, 1]],
  [[0, 0, 0.5, 1], [0.5, 0, 0.5, 1]],
  [[0, 0, 0.5, 1], [0.5, 0, 0.5, 0.5], [0.5, 0.5, 0.5, 0.5]],
  [[0, 0, 0.5, 0.5], [0.5, 0, 0.5, 0.5], [0, 0.5, 0.5, 0.5], [0.5, 0.5, 0.5, 0.5]],
];

/** From the left, above and below. All are somewhat in front, so that flat things show too. */
const VANTAGES: readonly Vec3[] = [[-0.8, 0.5, 1], [0, 1, 0.6], [0.8, -0.55, 1]];

/** Views that fill the frame. The extra cameras have their directions, and are still to be placed. */
export function tileViews(main: Camera, count: number): View[] {
  return TILINGS[count - 1].map(([x, y, width, height], index) => ({
    camera: index === 0 ? main : new Camera({
      position: VANTAGES[index - 1],
      target: [0, 0, 0],
      projection: main.projection,
      exposure: main.exposure,
      toneMapping: main.toneMapping,
      ambientOcclusion: main.ambientOcclusion,
    }),
    area: { x, y, width, height },
  }));
}
