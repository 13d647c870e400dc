/**
 * The layout of a prefiltered environment: one texture of square tiles, each an octahedral map of all
 * directions. Unlike a cube's mips, tiles can have any number of roughnesses, each at its own size.
 */

import { struct } from "../gpu/struct.ts";
import lookup from "./atlas.wgsl" with { type: "text" };

/** The roughness of the first blurred tile. The rest rise in equal ratios to 1. */
const LEAST_BLUR = 0.1;
const BLURRED_TILES = 11;
const BLUR_RATIO = LEAST_BLUR ** (-1 / (BLURRED_TILES - 1));
/** Texels across a tile, times the GGX alpha of its blur. */
const TEXELS_TIMES_ALPHA = 3;
const BLURRED_EDGES = { least: 49, most: 257 };
const MOST_MIRROR_EDGE = 1025;

/** A mirror's tile comes first, then the blurred ones, then that of the irradiance. */
const TILE_COUNT = BLURRED_TILES + 2;

export const ATLAS = struct("EnvironmentAtlas", {
  /** In texture coordinates: the middle of each tile, and half its width and height. */
  tiles: `array<vec4f, ${TILE_COUNT}>`,
  /** The radiance of a texel of 1. Images are scaled to suit half floats. */
  unit: "f32",
});

/** Declares `environment_radiance` and `environment_irradiance`. It needs `lighting` in scope. */
export const ATLAS_WGSL: string = `${ATLAS.wgsl}
const ENVIRONMENT_LEAST_BLUR = ${LEAST_BLUR};
const ENVIRONMENT_BLUR_RATIO = ${BLUR_RATIO};
const ENVIRONMENT_ROUGHEST_TILE = ${BLURRED_TILES}u;
${lookup}`;

export interface Tile {
  readonly kind: "mirror" | "glossy" | "matte";
  readonly x: number;
  readonly y: number;
  /** Odd, so that the octahedron's edges pass through the centres of texels. */
  readonly edge: number;
  readonly alpha: number;
}

export interface AtlasLayout {
  readonly width: number;
  readonly height: number;
  readonly tiles: readonly Tile[];
}

/** For an image so many pixels wide, whose smallest patch of light spans `finest` radians. */
export function layOutAtlas(imageWidth: number, finest: number): AtlasLayout {
  const mirrorEdge = Math.min(Math.max(imageWidth | 1, BLURRED_EDGES.most), MOST_MIRROR_EDGE);
  const tiles: Tile[] = [{ kind: "mirror", x: 0, y: 0, edge: mirrorEdge, alpha: 0 }];
  let y = 0;
  const stack = (kind: Tile["kind"], alpha: number): void => {
    const { least, most } = BLURRED_EDGES;
    const edge = Math.min(Math.max((TEXELS_TIMES_ALPHA / alpha) | 1, least), most);
    tiles.push({ kind, x: mirrorEdge, y, edge, alpha });
    y += edge;
  };
  for (let index = 0; index < BLURRED_TILES; index++) {
    // A lobe narrower than the patches would show them.
    stack("glossy", Math.max((LEAST_BLUR * BLUR_RATIO ** index) ** 2, 0.8 * finest));
  }
  stack("matte", 1);
  return { width: mirrorEdge + tiles[1].edge, height: Math.max(mirrorEdge, y), tiles };
}

/** The `tiles` of an {@link ATLAS}. A tile's edges are the centres of its outermost texels. */
export function describeAtlas({ width, height, tiles }: AtlasLayout): Float32Array {
  return new Float32Array(tiles.flatMap(({ x, y, edge }) => [
    (x + edge / 2) / width,
    (y + edge / 2) / height,
    (edge - 1) / 2 / width,
    (edge - 1) / 2 / height,
  ]));
}
