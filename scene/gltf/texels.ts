import { decodeSrgb, encodeSrgb } from "../color.ts";
import type { TextureMapping } from "../material/built_in.ts";
import { Texture } from "../texture.ts";
import type { TextureLibrary } from "./textures.ts";

const FROM_LINEAR = Float64Array.from({ length: 256 }, (_, byte) => byte / 255);
const FROM_SRGB = FROM_LINEAR.map(decodeSrgb);

/** Fine enough that every byte survives being decoded and encoded again. */
const ENCODE_STEPS = 8191;
const TO_SRGB = Uint8ClampedArray.from(
  { length: ENCODE_STEPS + 1 },
  (_, step) => encodeSrgb(step / ENCODE_STEPS) * 255,
);

/** Writes a linear colour as sRGB bytes, with a linear alpha. */
export function writeColor(
  color: Float64Array,
  alpha: number,
  to: Uint8ClampedArray,
  at: number,
): void {
  for (let i = 0; i < 3; i++) {
    to[at + i] = TO_SRGB[Math.round(Math.min(1, color[i]) * ENCODE_STEPS)];
  }
  to[at + 3] = alpha * 255;
}

/** One of a material's inputs: four factors, times a texture if it has one. */
export interface Layer {
  readonly factor: readonly number[];
  readonly map?: TextureMapping;
}

/**
 * Computes new textures from a material's own, which are taken to follow the same UVs. The results
 * have the size, sampling and UVs of the largest.
 *
 * @param combine Gets each layer's linear RGBA, and writes the bytes from `at` in each result.
 */
export async function bakeTextures(
  layers: readonly Layer[],
  colorSpaces: readonly ("srgb" | "linear")[],
  textures: TextureLibrary,
  combine: (texels: readonly Float64Array[], results: Uint8ClampedArray[], at: number) => void,
): Promise<TextureMapping[]> {
  const guide = layers.flatMap(({ map }) => map ?? [])
    .reduce((a, b) => b.texture.pixels.length > a.texture.pixels.length ? b : a);
  const { name, width, height, sampling } = guide.texture;
  const { job } = textures;
  job.reserve("texture", colorSpaces.length * width * height * 4);
  const results = colorSpaces.map(() => new Uint8ClampedArray(width * height * 4));
  const texels = layers.map(({ factor }) => Float64Array.from(factor));
  const bakeRow = (y: number): void => {
    // Centres, so that rounding never picks a neighbour in a texture of the same size.
    const v = (y + 0.5) / height;
    for (let x = 0; x < width; x++) {
      for (let i = 0; i < layers.length; i++) sample(layers[i], (x + 0.5) / width, v, texels[i]);
      combine(texels, results, (y * width + x) * 4);
    }
  };
  for (let y = 0; y < height; y++) {
    if (job.overdue) await job.advance("textures", textures.done);
    bakeRow(y);
  }
  return results.map(({ buffer }, index) => {
    const image = { width, height, pixels: new Uint8Array(buffer), colorSpace: colorSpaces[index] };
    return { ...guide, texture: new Texture({ name, ...image, ...sampling }) };
  });
}

function sample({ factor, map }: Layer, u: number, v: number, into: Float64Array): void {
  if (!map) return;
  const { pixels, width, height, colorSpace } = map.texture;
  const decode = colorSpace === "srgb" ? FROM_SRGB : FROM_LINEAR;
  const at = (Math.floor(v * height) * width + Math.floor(u * width)) * 4;
  for (let i = 0; i < 3; i++) into[i] = factor[i] * decode[pixels[at + i]];
  into[3] = factor[3] * FROM_LINEAR[pixels[at + 3]];
}
