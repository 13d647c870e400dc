/** The part of a material's shader that lights it. */

import { ATLAS_WGSL, NO_ATLAS_WGSL } from "../environment/atlas.ts";
import { layerHooks } from "./layers.ts";
import { TONE_MAPPING_WGSL } from "./output.ts";
import { LIGHTS_WGSL } from "./structs.ts";
import { block, SHADE } from "./text.ts";
import { hasAttribute, type ShaderVariant } from "./variant.ts";
import ambientOcclusion from "./wgsl/ambient_occlusion.wgsl" with { type: "text" };
import lightList from "./wgsl/light_list.wgsl" with { type: "text" };
import lit from "./wgsl/lit.wgsl" with { type: "text" };
import microfacet from "./wgsl/microfacet.wgsl" with { type: "text" };

const NO_AMBIENT_OCCLUSION = block("fn ambient_share(point: Point, surface: Surface) -> vec3f", [
  "return vec3f(surface.occlusion);",
]);
/** glTF leaves points and lines without normals unlit, even in a lit material. */
const GLOWING = block(SHADE, [
  "return develop((surface.baseColor.rgb + surface.emissive) * alpha);",
]);

/** Declares `shade`. */
export function litShading(variant: ShaderVariant): string {
  const hasNormal = variant.topology === "triangles" || hasAttribute(variant, "normal");
  if (!hasNormal) return TONE_MAPPING_WGSL + GLOWING;
  const { lighting } = variant;
  return [
    LIGHTS_WGSL,
    TONE_MAPPING_WGSL,
    microfacet,
    lit,
    layerHooks(variant),
    lightList,
    lighting.environment ? ATLAS_WGSL : NO_ATLAS_WGSL,
    lighting.ambientOcclusion ? ambientOcclusion : NO_AMBIENT_OCCLUSION,
  ].join("\n");
}
