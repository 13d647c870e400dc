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

/** Stands in for the texture of an input that has none. */
const WHITE = {
  pixels: Uint8Array.of(255, 255, 255, 255),
  width: 1,
  height: 1,
  colorSpace: "linear",
};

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
export interface BakeInput {
  readonly factor: readonly number[];
  readonly map?: TextureMapping;
}

/**
 * Computes new textures from a material's own, which are taken to follow the same UVs. The results
 * have the size, sampling and UVs of the largest.
 *
 * @param combine Gets each input's linear RGBA, and writes the bytes from `at` in each result.
 */
export async function bakeTextures(
  inputs: readonly BakeInput[],
  colorSpaces: readonly ("srgb" | "linear")[],
  textures: TextureLibrary,
  combine: (texels: readonly Float64Array[], results: Uint8ClampedArray[], at: number) => void,
): Promise<TextureMapping[]> {
  const guide = inputs.flatMap(({ map }) => map ?? [])
    .reduce((a, b) => b.texture.pixels.length > a.texture.pixels.length ? b : a);
  const { name, width, height, sampling } = guide.texture;
  const { job } = textures;
  job.reserve("texture", colorSpaces.length * width * height * 4);
  const results = colorSpaces.map(() => new Uint8ClampedArray(width * height * 4));
  const readers = inputs.map((input) => new InputReader(input, width, height));
  const texels = readers.map(({ texel }) => texel);
  const bakeRow = (y: number): void => {
    for (let x = 0; x < width; x++) {
      for (let i = 0; i < readers.length; i++) readers[i].read(x, y);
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

/** Reads an input's nearest texel to each of a result's. All that it can is worked out once. */
class InputReader {
  /** The linear RGBA that was last read. */
  readonly texel = new Float64Array(4);
  readonly #pixels: Uint8Array;
  /** For each channel in turn, what each of the 256 bytes stands for. */
  readonly #values: Float64Array;
  /** Where each of the result's columns and rows starts in the pixels. */
  readonly #columns: Uint32Array;
  readonly #rows: Uint32Array;

  constructor({ factor, map }: BakeInput, resultWidth: number, resultHeight: number) {
    const { pixels, width, height, colorSpace } = map?.texture ?? WHITE;
    this.#pixels = pixels;
    this.#values = Float64Array.from({ length: 4 * 256 }, (_, index) => {
      const channel = index >> 8;
      const decode = colorSpace === "srgb" && channel < 3 ? FROM_SRGB : FROM_LINEAR;
      return factor[channel] * decode[index % 256];
    });
    this.#columns = nearestOffsets(resultWidth, width, 4);
    this.#rows = nearestOffsets(resultHeight, height, 4 * width);
  }

  read(x: number, y: number): void {
    const at = this.#rows[y] + this.#columns[x];
    for (let i = 0; i < 4; i++) this.texel[i] = this.#values[256 * i + this.#pixels[at + i]];
  }
}

/** By centres, so that rounding never picks a neighbour in a texture of the same size. */
function nearestOffsets(length: number, sourceLength: number, stride: number): Uint32Array {
  return Uint32Array.from(
    { length },
    (_, i) => Math.floor((i + 0.5) / length * sourceLength) * stride,
  );
}
