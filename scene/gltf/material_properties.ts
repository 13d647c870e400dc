/** How each property of a glTF material becomes an option of `standardMaterial`. */

import type { LayerOptions } from "../material/layer_inputs.ts";

export interface LayerExtension {
  /** For each number and colour, by its path in the extension, the material's parameter. */
  readonly parameters: Readonly<Record<string, keyof LayerOptions>>;
  /** Its textures, which have the same names in the options. */
  readonly textures: readonly Extract<keyof LayerOptions, `${string}Texture`>[];
  /** The parameter at whose zero the layer does nothing. */
  readonly amount?: keyof LayerOptions;
}

export const LAYER_EXTENSIONS: Readonly<Record<string, LayerExtension>> = {
  KHR_materials_ior: { parameters: { ior: "ior" }, textures: [] },
  KHR_materials_specular: {
    parameters: { specularFactor: "specular", specularColorFactor: "specularColor" },
    textures: ["specularTexture", "specularColorTexture"],
  },
  KHR_materials_clearcoat: {
    parameters: {
      clearcoatFactor: "clearcoat",
      clearcoatRoughnessFactor: "clearcoatRoughness",
      "clearcoatNormalTexture/scale": "clearcoatNormalScale",
    },
    textures: ["clearcoatTexture", "clearcoatRoughnessTexture", "clearcoatNormalTexture"],
    amount: "clearcoat",
  },
  KHR_materials_sheen: {
    parameters: { sheenColorFactor: "sheenColor", sheenRoughnessFactor: "sheenRoughness" },
    textures: ["sheenColorTexture", "sheenRoughnessTexture"],
    amount: "sheenColor",
  },
  KHR_materials_iridescence: {
    parameters: {
      iridescenceFactor: "iridescence",
      iridescenceIor: "iridescenceIor",
      iridescenceThicknessMinimum: "iridescenceThicknessMinimum",
      iridescenceThicknessMaximum: "iridescenceThickness",
    },
    textures: ["iridescenceTexture", "iridescenceThicknessTexture"],
    amount: "iridescence",
  },
  KHR_materials_anisotropy: {
    parameters: { anisotropyStrength: "anisotropy", anisotropyRotation: "anisotropyRotation" },
    textures: ["anisotropyTexture"],
    amount: "anisotropy",
  },
  KHR_materials_transmission: {
    parameters: { transmissionFactor: "transmission" },
    textures: ["transmissionTexture"],
    amount: "transmission",
  },
  KHR_materials_volume: {
    parameters: {
      thicknessFactor: "thickness",
      attenuationColor: "attenuationColor",
      attenuationDistance: "attenuationDistance",
    },
    textures: ["thicknessTexture"],
    amount: "thickness",
  },
  KHR_materials_dispersion: {
    parameters: { dispersion: "dispersion" },
    textures: [],
    amount: "dispersion",
  },
  KHR_materials_diffuse_transmission: {
    parameters: {
      diffuseTransmissionFactor: "diffuseTransmission",
      diffuseTransmissionColorFactor: "diffuseTransmissionColor",
    },
    textures: ["diffuseTransmissionTexture", "diffuseTransmissionColorTexture"],
    amount: "diffuseTransmission",
  },
};

/** For each number and colour of a glTF material, by its JSON pointer, the property that it becomes. */
export const MATERIAL_PROPERTIES: ReadonlyMap<string, string> = new Map([
  ["pbrMetallicRoughness/baseColorFactor", "baseColor"],
  ["pbrMetallicRoughness/metallicFactor", "metallic"],
  ["pbrMetallicRoughness/roughnessFactor", "roughness"],
  ["normalTexture/scale", "normalScale"],
  ["occlusionTexture/strength", "occlusionStrength"],
  ["emissiveFactor", "emissive"],
  ["extensions/KHR_materials_emissive_strength/emissiveStrength", "emissiveStrength"],
  ["alphaCutoff", "alphaCutoff"],
  ...Object.entries(LAYER_EXTENSIONS).flatMap(([name, { parameters }]) =>
    Object.entries(parameters).map(([path, parameter]) =>
      [`extensions/${name}/${path}`, parameter] as const
    )
  ),
]);
