import { standardMaterial, type TextureMapping, unlitMaterial } from "../material/built_in.ts";
import type { AlphaMode, Material } from "../material/material.ts";
import { describeDropped, fitTextures } from "../material/texture_slots.ts";
import { scale } from "../vector.ts";
import { convertLayers, layerImages } from "./layers.ts";
import type { ImageSource, MaterialSource } from "./library.ts";
import type { EmissiveStrength, PBRSpecularGlossiness } from "./library_extensions.ts";
import { quote } from "./messages.ts";
import type { Shading } from "./shading.ts";
import { fromSpecularGlossiness } from "./specular_glossiness.ts";
import { isPlaceholder, type TextureLibrary } from "./textures.ts";

const ALPHA_MODES: Readonly<Record<string, AlphaMode>> = {
  OPAQUE: "opaque",
  MASK: "mask",
  BLEND: "blend",
};

/** The images that `convertMaterial` will ask for. */
export function imagesOf(source: MaterialSource | null): ImageSource[] {
  if (!source) return [];
  const glossy = source.getExtension<PBRSpecularGlossiness>("KHR_materials_pbrSpecularGlossiness");
  const images = source.getExtension("KHR_materials_unlit") ? [source.getBaseColorTexture()] : [
    glossy ? glossy.getDiffuseTexture() : source.getBaseColorTexture(),
    glossy ? glossy.getSpecularGlossinessTexture() : source.getMetallicRoughnessTexture(),
    source.getNormalTexture(),
    source.getOcclusionTexture(),
    source.getEmissiveTexture(),
    ...layerImages(source),
  ];
  return images.flatMap((image) => image ?? []);
}

/** `null` is glTF's default material. */
export async function convertMaterial(
  source: MaterialSource | null,
  textures: TextureLibrary,
): Promise<Material> {
  if (!source) return standardMaterial({ name: "default", metallic: 1, roughness: 1 });
  const unlit = source.getExtension("KHR_materials_unlit");
  const glossy = source.getExtension<PBRSpecularGlossiness>("KHR_materials_pbrSpecularGlossiness");
  let options: Shading = {
    name: source.getName() ? String(source.getName()) : undefined,
    alphaMode: ALPHA_MODES[source.getAlphaMode()],
    alphaCutoff: Math.max(0, source.getAlphaCutoff()),
    doubleSided: source.getDoubleSided(),
    ...glossy && !unlit ? await fromSpecularGlossiness(glossy, textures) : {
      ...await baseColor(source, textures),
      ...!unlit && await metallicRoughness(source, textures),
    },
  };
  // A dark or metallic material would hide the magenta.
  if (isPlaceholder(options.baseColorTexture)) {
    options = { ...options, baseColor: [1, 1, 1, 1], ...!unlit && { metallic: 0 } };
  }
  if (unlit) return unlitMaterial(options);
  const layers = await convertLayers(source, textures);
  options = withFittingTextures(
    { ...options, ...await details(source, textures), ...layers },
    textures,
  );
  return standardMaterial(options);
}

function withFittingTextures(options: Shading, { job }: TextureLibrary): Shading {
  const { dropped } = fitTextures((slot) => (options[slot] as TextureMapping | undefined)?.texture);
  if (dropped.length === 0) return options;
  job.warn(`material ${quote(options.name ?? "")} ${describeDropped(dropped)}`);
  return { ...options, ...Object.fromEntries(dropped.map((slot) => [slot, undefined])) };
}

async function baseColor(source: MaterialSource, from: TextureLibrary): Promise<Shading> {
  const image = source.getBaseColorTexture();
  const info = source.getBaseColorTextureInfo();
  return {
    baseColor: source.getBaseColorFactor(),
    baseColorTexture: await from.mapping(image, info, "base colour"),
  };
}

async function metallicRoughness(source: MaterialSource, from: TextureLibrary): Promise<Shading> {
  const image = source.getMetallicRoughnessTexture();
  const info = source.getMetallicRoughnessTextureInfo();
  return {
    metallic: source.getMetallicFactor(),
    roughness: source.getRoughnessFactor(),
    metallicRoughnessTexture: await from.mapping(image, info, "data"),
  };
}

/** The normals, occlusion and emission, which both kinds of lit material have. */
async function details(source: MaterialSource, from: TextureLibrary): Promise<Shading> {
  const strength = source.getExtension<EmissiveStrength>("KHR_materials_emissive_strength");
  return {
    normalScale: source.getNormalScale(),
    normalTexture: await from
      .mapping(source.getNormalTexture(), source.getNormalTextureInfo(), "data"),
    occlusionStrength: source.getOcclusionStrength(),
    occlusionTexture: await from
      .mapping(source.getOcclusionTexture(), source.getOcclusionTextureInfo(), "data"),
    emissive: scale(source.getEmissiveFactor(), strength?.getEmissiveStrength() ?? 1),
    emissiveTexture: await from
      .mapping(source.getEmissiveTexture(), source.getEmissiveTextureInfo(), "colour"),
  };
}
