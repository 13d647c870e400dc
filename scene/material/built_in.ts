import type { Color, ColorWithAlpha } from "../color.ts";
import { requireKnown } from "../error.ts";
import type { Texture } from "../texture.ts";
import { MaterialBuilder } from "./builder.ts";
import { mix, multiply, normalMap, parameter, swizzle, vertexColor } from "./graph.ts";
import { LAYER_OPTIONS, layerOutputs } from "./layer_graph.ts";
import type { LayerOptions } from "./layer_inputs.ts";
import type { TextureMapping } from "./mapping.ts";
import { type Material, SURFACE_OPTIONS, type SurfaceOptions } from "./material.ts";
import type { GraphNode } from "./node.ts";

export type { TextureMapping };

/** The options of {@link unlitMaterial}. `baseColor` is also its parameter. */
export interface UnlitOptions extends SurfaceOptions {
  /** White by default. It multiplies the vertex colour and the texture. */
  readonly baseColor?: Color | ColorWithAlpha;
  /** An sRGB texture. */
  readonly baseColorTexture?: Texture | TextureMapping;
}

/**
 * The options of {@link standardMaterial}. Each number and colour is also a parameter, but
 * `normalScale` and `occlusionStrength` only if their textures are given.
 */
export interface StandardOptions extends UnlitOptions, LayerOptions {
  /** 0 by default. */
  readonly metallic?: number;
  /** 0.5 by default. */
  readonly roughness?: number;
  /** A linear texture whose green multiplies the roughness and whose blue the metalness. */
  readonly metallicRoughnessTexture?: Texture | TextureMapping;
  /** A linear texture of tangent-space normals. */
  readonly normalTexture?: Texture | TextureMapping;
  /** How far the normal texture bends the normal; 1 by default. */
  readonly normalScale?: number;
  /** A linear texture whose red shades the environment's light. */
  readonly occlusionTexture?: Texture | TextureMapping;
  /** How much of the occlusion texture applies; 1 by default. */
  readonly occlusionStrength?: number;
  /** Black by default; it may exceed 1. */
  readonly emissive?: Color;
  /** An sRGB texture that multiplies `emissive`. */
  readonly emissiveTexture?: Texture | TextureMapping;
}

const UNLIT_OPTIONS = [...SURFACE_OPTIONS, "baseColor", "baseColorTexture"];
const STANDARD_OPTIONS = [
  ...UNLIT_OPTIONS,
  ..."metallic roughness metallicRoughnessTexture normalTexture normalScale".split(" "),
  ..."occlusionTexture occlusionStrength emissive emissiveTexture".split(" "),
  ...Object.values(LAYER_OPTIONS).flat(),
];

function baseColor(builder: MaterialBuilder): GraphNode<4> {
  const color = multiply(parameter("baseColor", [1, 1, 1, 1]), vertexColor());
  const map = builder.lookUp("baseColorTexture");
  return map ? multiply(color, map.texel) : color;
}

/** A material that shows its colour as it is, whatever the lights and the exposure. */
export function unlitMaterial(options: UnlitOptions = {}): Material {
  requireKnown("an unlit material", options, UNLIT_OPTIONS);
  const builder = new MaterialBuilder(options);
  return builder.material({ model: "unlit", baseColor: baseColor(builder) });
}

/**
 * glTF's metallic-roughness material, with any of its layers. Of more than 12 different textures
 * the least important are left out, and the renderer warns of it.
 *
 * ```ts
 * import { srgb, standardMaterial } from "@gantry/gantry/scene";
 *
 * const paint = standardMaterial({ baseColor: srgb("#a11"), metallic: 0.6, clearcoat: 1 });
 * paint.set("clearcoatRoughness", 0.1);
 * ```
 */
export function standardMaterial(options: StandardOptions = {}): Material {
  requireKnown("a standard material", options, STANDARD_OPTIONS);
  // A parameter is finite, and this one's default is as good as infinite.
  const isClear = options.attenuationDistance === Infinity;
  const finite: StandardOptions = isClear
    ? { ...options, attenuationDistance: undefined }
    : options;
  const builder = new MaterialBuilder(finite);
  const finish = builder.lookUp("metallicRoughnessTexture");
  const bumps = builder.lookUp("normalTexture");
  const shade = builder.lookUp("occlusionTexture");
  const glow = builder.lookUp("emissiveTexture");
  const metallic = parameter("metallic", 0);
  const roughness = parameter("roughness", 0.5);
  const emissive = parameter("emissive", [0, 0, 0]);
  return builder.material({
    model: "metallic-roughness",
    baseColor: baseColor(builder),
    metallic: finish ? multiply(metallic, swizzle(finish.texel, "b")) : metallic,
    roughness: finish ? multiply(roughness, swizzle(finish.texel, "g")) : roughness,
    normal: bumps && normalMap(swizzle(bumps.texel, "rgb"), parameter("normalScale", 1), bumps.at),
    occlusion: shade && mix(1, swizzle(shade.texel, "r"), parameter("occlusionStrength", 1)),
    emissive: glow ? multiply(emissive, swizzle(glow.texel, "rgb")) : emissive,
    ...layerOutputs(options, builder),
  });
}
