import { decodeSrgb, encodeSrgb } from "../color.ts";
import type { StandardOptions, TextureMapping } from "../material/built_in.ts";
import { Texture } from "../texture.ts";
import type { PBRSpecularGlossiness } from "./library_extensions.ts";
import { isPlaceholder, type TextureLibrary } from "./textures.ts";

/** What a non-metal reflects head on. */
const DIELECTRIC = 0.04;
const ENCODE_STEPS = 4095;

type Channels = number[] | Float64Array;

/** Restates an older specular-glossiness material as the nearest metallic-roughness one. */
export async function fromSpecularGlossiness(
  source: PBRSpecularGlossiness,
  textures: TextureLibrary,
): Promise<StandardOptions> {
  const diffuse = source.getDiffuseFactor(), glossiness = source.getGlossinessFactor();
  const specular = [...source.getSpecularFactor(), glossiness];
  const diffuseMap = await textures
    .mapping(source.getDiffuseTexture(), source.getDiffuseTextureInfo(), "base colour");
  const specularMap = await textures.mapping(
    source.getSpecularGlossinessTexture(),
    source.getSpecularGlossinessTextureInfo(),
    "colour",
  );
  if (specularMap && !isPlaceholder(diffuseMap)) {
    return await bake(
      { factor: diffuse, map: diffuseMap },
      { factor: specular, map: specularMap },
      textures,
    );
  }
  const shared = { roughness: 1 - glossiness, baseColorTexture: diffuseMap };
  // Exporters leave the specular colour at white over a diffuse texture, and mean no metal by it.
  if (diffuseMap) return { ...shared, baseColor: diffuse, metallic: 0 };
  const base: [number, number, number, number] = [0, 0, 0, diffuse[3]];
  return { ...shared, metallic: solve(diffuse, specular, base), baseColor: base };
}

/** Writes the base colour, and returns the metalness, that reflect as much as the given colours. */
function solve(diffuse: Channels, specular: Channels, base: Channels): number {
  const peak = Math.max(specular[0], specular[1], specular[2]);
  const kept = (1 - peak) / (1 - DIELECTRIC), shine = brightness(specular);
  // The root of DIELECTRIC m² + b m + c, from equating both models' diffuse and specular terms.
  const b = brightness(diffuse) * kept + shine - 2 * DIELECTRIC, c = DIELECTRIC - shine;
  const root = c >= 0 ? 0 : (Math.sqrt(b * b - 4 * DIELECTRIC * c) - b) / (2 * DIELECTRIC);
  const metallic = Math.min(1, root), weight = metallic * metallic;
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

interface Layer {
  readonly factor: readonly number[];
  readonly map?: TextureMapping;
}

/** Solves every texel, at the size and with the UVs of the larger texture. */
async function bake(
  diffuse: Layer,
  specular: Required<Layer>,
  { job, done }: TextureLibrary,
): Promise<StandardOptions> {
  const area = ({ map }: Layer): number => map?.texture.pixels.length ?? 0;
  const guide = area(diffuse) > area(specular) ? diffuse.map! : specular.map;
  const { name, width, height, sampling } = guide.texture;
  job.reserve("texture", 2 * width * height * 4);
  const colors = new Uint8Array(width * height * 4), finish = new Uint8Array(colors.length);
  const linear = Float64Array.from({ length: 256 }, (_, byte) => decodeSrgb(byte / 255));
  const encoded = Uint8ClampedArray.from(
    { length: ENCODE_STEPS + 1 },
    (_, step) => encodeSrgb(step / ENCODE_STEPS) * 255,
  );
  const sample = ({ factor, map }: Layer, x: number, y: number, into: Channels): void => {
    for (let i = 0; i < 4; i++) into[i] = factor[i];
    if (!map) return;
    const { pixels, width: across, height: down } = map.texture;
    const at = (Math.floor(y * down / height) * across + Math.floor(x * across / width)) * 4;
    for (let i = 0; i < 3; i++) into[i] *= linear[pixels[at + i]];
    into[3] *= pixels[at + 3] / 255;
  };
  const [matte, shiny, base] = [0, 1, 2].map(() => new Float64Array(4));
  for (let y = 0, at = 0; y < height; y++) {
    if (job.overdue) await job.advance("textures", done);
    for (let x = 0; x < width; x++, at += 4) {
      sample(diffuse, x, y, matte);
      sample(specular, x, y, shiny);
      finish[at + 2] = Math.round(solve(matte, shiny, base) * 255);
      finish[at + 1] = Math.round(Math.max(0, 1 - shiny[3]) * 255);
      for (let i = 0; i < 3; i++) colors[at + i] = encoded[Math.round(base[i] * ENCODE_STEPS)];
      colors[at + 3] = Math.round(Math.min(1, matte[3]) * 255);
    }
  }
  const mapping = (pixels: Uint8Array, colorSpace: "srgb" | "linear"): TextureMapping => ({
    ...guide,
    texture: new Texture({ name, width, height, pixels, colorSpace, ...sampling }),
  });
  return {
    baseColor: [1, 1, 1, 1],
    baseColorTexture: mapping(colors, "srgb"),
    metallic: 1,
    roughness: 1,
    metallicRoughnessTexture: mapping(finish, "linear"),
  };
}
