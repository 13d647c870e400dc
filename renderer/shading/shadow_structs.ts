/** What a view's shaders are told of its shadow maps. */

import { constants, struct } from "../gpu/struct.ts";
import { MARKS } from "./structs.ts";

/** How many lights of each kind can have shadows at once. */
export const MAX_DIRECTIONAL = 2;
export const MAX_LOCAL = 8;
/** A light has at most this many maps: its cascades, or the faces of a cube. */
export const MAX_MAPS_OF_A_LIGHT = 6;

const MAX_LIGHTS = MAX_DIRECTIONAL + MAX_LOCAL;
export const MAX_MAPS = MAX_LIGHTS * MAX_MAPS_OF_A_LIGHT;

/** Stands for no limit, since a shader may not have infinities. */
export const ENDLESS_REACH = 1e30;

/** How a light's maps are arranged. */
export const ARRANGEMENTS = { CASCADES: 0, CONE: 1, CUBE: 2 } as const;

/** In group 2. */
export const SHADOW_BINDINGS = { lights: 10, maps: 11, depths: 12, sampler: 13 } as const;

export const SHADOWED_LIGHT = struct("ShadowedLight", {
  /** In the list of lights. */
  index: "u32",
  first_map: "u32",
  map_count: "u32",
  arrangement: "u32",
});

export const SHADOWED_LIGHTS = struct("ShadowedLights", {
  count: "u32",
  /** How far rounding may have moved the largest caster's surface, in metres. */
  rounding: "f32",
  /** A texel's width as a share of a layer's. */
  texel_share: "f32",
  /** The four words of each are a {@link SHADOWED_LIGHT}. */
  list: `array<vec4u, ${MAX_LIGHTS}>`,
});

export const SHADOW_MAP = struct("ShadowMap", {
  /** The relative position that it is seen from. */
  eye: "vec3f",
  layer: "u32",
  right: "vec3f",
  /** The size of a texel: at depth 1, or at any depth in a cascade. */
  texel: "f32",
  down: "vec3f",
  /** How far from the camera it serves. */
  reach: "f32",
  forward: "vec3f",
  /** Half the edge of its tile, in texels. */
  half_edge: "f32",
  /** The middle of its tile, in texels. */
  middle: "vec2f",
  /** A cascade stores this times the depth, and any other map this over the depth. */
  depth_scale: "f32",
});

export const SHADOWS_WGSL: string = SHADOWED_LIGHT.wgsl + SHADOWED_LIGHTS.wgsl + SHADOW_MAP.wgsl +
  `const ENDLESS_REACH = ${ENDLESS_REACH}f;\n` +
  constants({
    MAX_MAPS,
    ...ARRANGEMENTS,
    UNSHADOWED_MARK: MARKS.receivesNoShadow,
    SIMPLIFIED_MARK: MARKS.simplified,
  });
