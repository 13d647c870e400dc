/** From the options of `standardMaterial` to the outputs of its layers. */

import type { MaterialBuilder } from "./builder.ts";
import * as graph from "./graph.ts";
import type { LayerOptions, LayerOutputs } from "./layer_inputs.ts";
import type { GraphNode } from "./node.ts";
import { type Layer, OUTPUTS } from "./outputs.ts";
import { TEXTURE_SLOTS, type TextureSlot } from "./texture_slots.ts";

type Option = keyof LayerOptions;
type Output = keyof LayerOutputs;

const { add, combine, cos, mix, multiply, parameter, sin, subtract, swizzle } = graph;

/** The options that belong to each layer. */
export const LAYER_OPTIONS: Readonly<Record<Layer, readonly Option[]>> = {
  specular: ["ior", "specular", "specularTexture", "specularColor", "specularColorTexture"],
  clearcoat: [
    "clearcoat",
    "clearcoatTexture",
    "clearcoatRoughness",
    "clearcoatRoughnessTexture",
    "clearcoatNormalTexture",
    "clearcoatNormalScale",
  ],
  sheen: ["sheenColor", "sheenColorTexture", "sheenRoughness", "sheenRoughnessTexture"],
  iridescence: [
    "iridescence",
    "iridescenceTexture",
    "iridescenceIor",
    "iridescenceThickness",
    "iridescenceThicknessMinimum",
    "iridescenceThicknessTexture",
  ],
  anisotropy: ["anisotropy", "anisotropyRotation", "anisotropyTexture"],
  transmission: ["transmission", "transmissionTexture"],
  volume: ["thickness", "thicknessTexture", "attenuationColor", "attenuationDistance"],
  dispersion: ["dispersion"],
  diffuseTransmission: [
    "diffuseTransmission",
    "diffuseTransmissionTexture",
    "diffuseTransmissionColor",
    "diffuseTransmissionColorTexture",
  ],
};

/** The layers whose outputs are not all a parameter times a texture. They give the exceptions. */
const EXCEPTIONS: Partial<Record<Layer, (builder: MaterialBuilder) => LayerOutputs>> = {
  clearcoat(builder) {
    const bumps = builder.lookUp("clearcoatNormalTexture");
    const scale = parameter("clearcoatNormalScale", 1);
    return {
      clearcoatNormal: bumps && graph.normalMap(swizzle(bumps.texel, "rgb"), scale, bumps.at),
    };
  },
  iridescence(builder) {
    const map = builder.lookUp("iridescenceThicknessTexture");
    const least = parameter("iridescenceThicknessMinimum", 100);
    const most = factor("iridescenceThickness") as GraphNode<1>;
    return { iridescenceThickness: mix(least, most, map ? swizzle(map.texel, "g") : 1) };
  },
  anisotropy(builder) {
    const map = builder.lookUp("anisotropyTexture");
    const strength = factor("anisotropy") as GraphNode<1>;
    const angle = parameter("anisotropyRotation", 0);
    const along = combine(2, cos(angle), sin(angle));
    if (!map) {
      const at = builder.lookUp("normalTexture")?.at;
      return { anisotropy: strength, anisotropyDirection: graph.tangentDirection(along, at) };
    }
    const across = combine(2, multiply(sin(angle), -1), cos(angle));
    const stored = subtract(swizzle(map.texel, "rg"), 0.5);
    const turned = add(
      multiply(along, swizzle(stored, "x")),
      multiply(across, swizzle(stored, "y")),
    );
    return {
      anisotropy: multiply(strength, swizzle(map.texel, "b")),
      anisotropyDirection: graph.tangentDirection(turned, map.at),
    };
  },
};

/** The outputs of each layer that has an option given. */
export function layerOutputs(options: LayerOptions, builder: MaterialBuilder): LayerOutputs {
  const outputs: Record<string, unknown> = {};
  for (const [layer, names] of Object.entries(LAYER_OPTIONS) as [Layer, readonly Option[]][]) {
    if (names.every((name) => options[name] === undefined)) continue;
    Object.assign(outputs, EXCEPTIONS[layer]?.(builder));
    for (const name of names) {
      if (name in OUTPUTS) outputs[name] ??= textured(name as Output, builder);
    }
  }
  return outputs;
}

function factor(name: Output): GraphNode {
  return parameter(name, OUTPUTS[name].initial!);
}

function textured(name: Output, builder: MaterialBuilder): GraphNode {
  const slot = `${name}Texture` as TextureSlot;
  const map = builder.lookUp(slot);
  return map ? multiply(factor(name), swizzle(map.texel, TEXTURE_SLOTS[slot])) : factor(name);
}
