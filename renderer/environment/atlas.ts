/**
 * The layout of a prefiltered environment: one texture of square tiles, each an octahedral map of all
 * directions. Unlike a cube's mips, tiles can have any number of roughnesses, each at its own size.
 */

import { struct, type Words } from "../gpu/struct.ts";
import lookup from "./atlas.wgsl" with { type: "text" };
import type { Sun } from "./sun.ts";

/** Neighbouring tiles differ in roughness by at most this factor. */
const BLUR_RATIO = 1.26;
/** Texels across a tile, times the GGX alpha of its blur. A small lamp shows the lobe's shape. */
const TEXELS_TIMES_ALPHA = { soft: 2.6, harsh: 7 };
const BLURRED_EDGES = { least: 33, most: 257 };
const MIRROR_EDGES = { least: 257, most: 1025 };
/** A mirror's, up to eleven blurred ones, and that of the irradiance. */
const MAX_TILES = 13;

export const ATLAS = struct("EnvironmentAtlas", {
  /** In texture coordinates: the middle of each tile, and half its width and height. */
  tiles: `array<vec4f, ${MAX_TILES}>`,
  /** The roughness of tile 1. The next ones rise in equal ratios to 1, which `roughest` has. */
  least_blur: "f32",
  roughest: "u32",
  /** The radiance of a texel of 1. Images are scaled to suit half floats. */
  unit: "f32",
  /** The sun is in no tile. Without one, its lux are 0. */
  towards_sun: "vec3f",
  sun_lux: "vec3f",
});

const SUN = struct("EnvironmentSun", { towards: "vec3f", lux: "vec3f" });

/** Declares `environment_radiance`, `_irradiance` and `_sun`. It needs `lighting` in scope. */
export const ATLAS_WGSL: string = ATLAS.wgsl + SUN.wgsl + lookup;

/** The same three functions, for a scene without an environment. */
export const NO_ATLAS_WGSL: string = `${SUN.wgsl}
fn environment_radiance(direction: vec3f, roughness: f32) -> vec3f { return vec3f(0.0); }
fn environment_irradiance(normal: vec3f) -> vec3f { return vec3f(0.0); }
fn environment_sun() -> EnvironmentSun { return EnvironmentSun(vec3f(0.0), vec3f(0.0)); }
`;

export interface Tile {
  readonly kind: "mirror" | "glossy" | "matte";
  readonly x: number;
  readonly y: number;
  /** Odd, so that the octahedron's edges pass through the centres of texels. */
  readonly edge: number;
  readonly alpha: number;
}

interface AtlasLayout {
  readonly width: number;
  readonly height: number;
  readonly tiles: readonly Tile[];
}

/** For an image so many pixels wide, whose smallest patch of light spans `finest` radians. */
export function layOutAtlas(imageWidth: number, finest: number, isHarsh: boolean): AtlasLayout {
  const mirrorEdge = Math.min(Math.max(imageWidth | 1, MIRROR_EDGES.least), MIRROR_EDGES.most);
  const tiles: Tile[] = [{ kind: "mirror", x: 0, y: 0, edge: mirrorEdge, alpha: 0 }];
  let y = 0;
  const stack = (kind: Tile["kind"], alpha: number): void => {
    const wanted = TEXELS_TIMES_ALPHA[isHarsh ? "harsh" : "soft"] / alpha;
    const edge = Math.min(Math.max(wanted | 1, BLURRED_EDGES.least), BLURRED_EDGES.most);
    tiles.push({ kind, x: mirrorEdge, y, edge, alpha });
    y += edge;
  };
  // A lobe narrower than this would show the patches.
  const leastAlpha = 0.8 * finest;
  const steps = Math.ceil(Math.log(leastAlpha) / Math.log(BLUR_RATIO ** -2));
  for (let step = 0; step <= steps; step++) stack("glossy", leastAlpha ** (1 - step / steps));
  stack("matte", 1);
  return { width: mirrorEdge + tiles[1].edge, height: Math.max(mirrorEdge, y), tiles };
}

/** Fills in an {@link ATLAS}. A tile's edges are the centres of its outermost texels. */
export function describeAtlas(
  words: Words,
  layout: AtlasLayout,
  scale: number,
  sun: Sun | undefined,
): void {
  const { width, height, tiles } = layout;
  const { at } = ATLAS;
  tiles.forEach(({ x, y, edge }, index) => {
    const middle = [(x + edge / 2) / width, (y + edge / 2) / height];
    const half = (edge - 1) / 2;
    words.floats.set([...middle, half / width, half / height], at.tiles + 4 * index);
  });
  words.floats[at.least_blur] = Math.sqrt(tiles[1].alpha);
  words.integers[at.roughest] = tiles.length - 2;
  words.floats[at.unit] = 1 / scale;
  if (!sun) return;
  words.floats.set(sun.direction, at.towards_sun);
  words.floats.set(sun.lux, at.sun_lux);
}
