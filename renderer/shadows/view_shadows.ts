/** Tells a view's shaders of the maps that they read. */

import type { LightState } from "../../scene/mod.ts";
import { scale, subtract, type Vec3 } from "../../scene/vector.ts";
import { type Binding, sampler, texture, uniform } from "../gpu/bind_group.ts";
import { onceFor } from "../gpu/once_for.ts";
import { sharedSampler } from "../gpu/samplers.ts";
import type { Scope } from "../gpu/scope.ts";
import type { Words } from "../gpu/struct.ts";
import { UniformBuffer } from "../gpu/uniform_buffer.ts";
import {
  ENDLESS_REACH,
  MAX_MAPS,
  SHADOW_BINDINGS,
  SHADOW_MAP,
  SHADOWED_LIGHT,
  SHADOWED_LIGHTS,
} from "../shading/shadow_structs.ts";
import { SUN_INDEX } from "../shading/structs.ts";
import type { LightList } from "../world/light_list.ts";
import { depthLayersOf } from "./depth_layers.ts";
import type { ShadowMap } from "./shadow_map.ts";

/** The error of a vertex in a map, as a share of its object's size. */
const ROUNDING = 2 ** -22;
const ALL_MAPS = {
  ...SHADOW_MAP,
  words: MAX_MAPS * SHADOW_MAP.words,
  bytes: MAX_MAPS * SHADOW_MAP.bytes,
};

export interface LightMaps {
  readonly light: LightState | undefined;
  readonly arrangement: number;
  readonly maps: readonly ShadowMap[];
}

const uniformsOf = onceFor((viewScope: Scope) =>
  new UniformBuffer(viewScope, "shadows", [SHADOWED_LIGHTS, ALL_MAPS])
);

/** What shadows add to a view's group 2, each at its number. */
export function shadowBindings(viewScope: Scope): Binding[] {
  const bindings: Binding[] = [];
  const [lights, maps] = uniformsOf(viewScope).parts;
  const { view } = depthLayersOf(viewScope.root);
  const nearest = sharedSampler(viewScope, { label: "shadow maps" });
  bindings[SHADOW_BINDINGS.lights] = uniform(lights.range);
  bindings[SHADOW_BINDINGS.maps] = uniform(maps.range);
  bindings[SHADOW_BINDINGS.depths] = texture(view, { viewKind: "2d-array", sampleType: "depth" });
  bindings[SHADOW_BINDINGS.sampler] = sampler(nearest, { samplerType: "non-filtering" });
  return bindings;
}

export function describeShadows(
  viewScope: Scope,
  { sun, listed }: LightList,
  eye: Vec3,
  shadowed: readonly LightMaps[],
  largestSize: number,
  mapEdge: number,
): void {
  const uniforms = uniformsOf(viewScope);
  const [lights, records] = uniforms.parts;
  const { at } = SHADOWED_LIGHTS;
  let mapCount = 0;
  shadowed.forEach(({ light, arrangement, maps }, nth) => {
    const row = lights.integers.subarray(at.list + nth * SHADOWED_LIGHT.words);
    row[SHADOWED_LIGHT.at.index] = light === sun ? SUN_INDEX : listed.indexOf(light!);
    row[SHADOWED_LIGHT.at.first_map] = mapCount;
    row[SHADOWED_LIGHT.at.map_count] = maps.length;
    row[SHADOWED_LIGHT.at.arrangement] = arrangement;
    for (const map of maps) describeMap(map, eye, records, SHADOW_MAP.words * mapCount++);
  });
  lights.integers[at.count] = shadowed.length;
  lights.floats[at.rounding] = ROUNDING * largestSize;
  lights.floats[at.texel_share] = 1 / mapEdge;
  uniforms.upload();
}

function describeMap(map: ShadowMap, eye: Vec3, { floats, integers }: Words, start: number): void {
  const { at } = SHADOW_MAP;
  const { frustum, tile } = map;
  const halfEdge = tile.width / 2;
  floats.set(subtract(frustum.eye, eye), start + at.eye);
  floats.set(frustum.right, start + at.right);
  floats.set(scale(frustum.up, -1), start + at.down);
  floats.set(frustum.forward, start + at.forward);
  floats.set([tile.x + halfEdge, tile.y + halfEdge], start + at.middle);
  integers[start + at.layer] = map.layer;
  floats[start + at.texel] = frustum.halfWidth / halfEdge;
  floats[start + at.reach] = Math.min(map.reach, ENDLESS_REACH);
  floats[start + at.half_edge] = halfEdge;
  floats[start + at.depth_scale] = frustum.orthographic ? 1 / frustum.near : frustum.near;
}
