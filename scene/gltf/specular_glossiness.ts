import type { PBRSpecularGlossiness } from "./library_extensions.ts";
import type { Shading } from "./shading.ts";
import { type BakeInput, bakeTextures, writeColor } from "./texels.ts";
import { isPlaceholder, type TextureLibrary } from "./textures.ts";

/** What a non-metal reflects head on. */
const DIELECTRIC = 0.04;

const ROUGHNESS_CHANNEL = 1;
const METALLIC_CHANNEL = 2;

type Channels = number[] | Float64Array;

/** Restates an older specular-glossiness material as the nearest metallic-roughness one. */
export async function fromSpecularGlossiness(
  source: PBRSpecularGlossiness,
  textures: TextureLibrary,
): Promise<Shading> {
  const diffuse = source.getDiffuseFactor();
  const glossiness = source.getGlossinessFactor();
  const specular = [...source.getSpecularFactor(), glossiness];
  const diffuseMap = await textures
    .mapping(source.getDiffuseTexture(), source.getDiffuseTextureInfo(), "base colour");
  const specularMap = await textures.mapping(
    source.getSpecularGlossinessTexture(),
    source.getSpecularGlossinessTextureInfo(),
    "colour",
  );
  if (specularMap && !isPlaceholder(diffuseMap)) {
    const inputs = [{ factor: diffuse, map: diffuseMap }, { factor: specular, map: specularMap }];
    return await solveTexels(inputs, textures);
  }
  const shared = { roughness: 1 - glossiness, baseColorTexture: diffuseMap };
  // Exporters leave the specular colour at its default of white over a diffuse texture, without
  // meaning a metal.
  if (diffuseMap) return { ...shared, baseColor: diffuse, metallic: 0 };
  const base: [number, number, number, number] = [0, 0, 0, diffuse[3]];
  return { ...shared, metallic: solve(diffuse, specular, base), baseColor: base };
}

/** Writes the base colour, and returns the metalness, that reflect as much as the given colours. */
function solve(diffuse: Channels, specular: Channels, base: Channels): number {
  const peak = Math.max(specular[0], specular[1], specular[2]);
  const kept = (1 - peak) / (1 - DIELECTRIC);
  const shine = brightness(specular);
  // The root of DIELECTRIC m² + b m + c, from equating both models' diffuse and specular terms.
  const b = brightness(diffuse) * kept + shine - 2 * DIELECTRIC;
  const c = DIELECTRIC - shine;
  const root = c >= 0 ? 0 : (Math.sqrt(b * b - 4 * DIELECTRIC * c) - b) / (2 * DIELECTRIC);
  const metallic = Math.min(1, root);
  const weight = metallic * metallic;
  for (let i = 0; i < 3; i++) {
    const matte = diffuse[i] * kept / Math.max(1 - metallic, 1e-6);
    const metal = (specular[i] - DIELECTRIC * (1 - metallic)) / Math.max(metallic, 1e-6);
    base[i] = Math.min(1, Math.max(0, matte + (metal - matte) * weight));
  }
  return metallic;
}

function brightness(color: Channels): number {
  return 0.299 * color[0] + 0.587 * color[1] + 0.114 * color[2];
}

async function solveTexels(inputs: BakeInput[], textures: TextureLibrary): Promise<Shading> {
  const base = new Float64Array(3);
  const [baseColorTexture, metallicRoughnessTexture] = await bakeTextures(
    inputs,
    ["srgb", "linear"],
    textures,
    (texels, results, at) => {
      const diffuse = texels[0];
      const specular = texels[1];
      const metallicRoughness = results[1];
      metallicRoughness[at + ROUGHNESS_CHANNEL] = (1 - specular[3]) * 255;
      metallicRoughness[at + METALLIC_CHANNEL] = solve(diffuse, specular, base) * 255;
      writeColor(base, diffuse[3], results[0], at);
    },
  );
  return {
    baseColor: [1, 1, 1, 1],
    baseColorTexture,
    metallic: 1,
    roughness: 1,
    metallicRoughnessTexture,
  };
}
