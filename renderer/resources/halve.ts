/**
 * Makes mip levels on the CPU, as mipmaps.wgsl does. For a small image that is faster than a GPU
 * pass for each level.
 */

import { decodeSrgb, encodeSrgb } from "../../scene/color.ts";
import type { Pixels } from "../../scene/texture_image.ts";

/** From bytes to light and back. */
interface Coding {
  readonly values: Float64Array;
  /** The byte of each of `STEPS + 1` values from 0 to 1. */
  readonly bytes: Uint8Array;
}

/** Fine enough that every byte survives being decoded and encoded again. */
const STEPS = 8191;

const codings: { srgb?: Coding; linear?: Coding } = {};

function codingOf(colorSpace: "srgb" | "linear"): Coding {
  const [decode, encode] = colorSpace === "srgb" ? [decodeSrgb, encodeSrgb] : [Number, Number];
  return codings[colorSpace] ??= {
    values: new Float64Array(256).map((_, byte) => decode(byte / 255)),
    bytes: new Uint8Array(STEPS + 1).map((_, step) => Math.round(255 * encode(step / STEPS))),
  };
}

/** The next level, in linear light. With `byAlpha`, colours are weighted by their alpha. */
export function halve(larger: Pixels, colorSpace: "srgb" | "linear", byAlpha: boolean): Pixels {
  const { values, bytes } = codingOf(colorSpace);
  const source = larger.pixels;
  const width = Math.max(1, larger.width >> 1);
  const height = Math.max(1, larger.height >> 1);
  const pixels = new Uint8Array(width * height * 4);
  const stepAcross = larger.width / width;
  const stepDown = larger.height / height;
  const right = larger.width > 1 ? 4 : 0;
  const below = larger.height > 1 ? larger.width * 4 : 0;
  for (let y = 0, to = 0; y < height; y++) {
    const v = (y + 0.5) * stepDown - 0.5;
    const top = Math.floor(v);
    const down = v - top;
    for (let x = 0; x < width; x++, to += 4) {
      const u = (x + 0.5) * stepAcross - 0.5;
      const left = Math.floor(u);
      const across = u - left;
      // Four texels, and their weights in a bilinear sample.
      const a = (top * larger.width + left) * 4;
      const b = a + right;
      const c = a + below;
      const d = c + right;
      let wa = (1 - across) * (1 - down);
      let wb = across * (1 - down);
      let wc = (1 - across) * down;
      let wd = across * down;
      const alpha = wa * source[a + 3] + wb * source[b + 3] + wc * source[c + 3] +
        wd * source[d + 3];
      pixels[to + 3] = alpha + 0.5;
      if (byAlpha && alpha > 0) {
        wa *= source[a + 3] / alpha;
        wb *= source[b + 3] / alpha;
        wc *= source[c + 3] / alpha;
        wd *= source[d + 3] / alpha;
      } else if (byAlpha && borrowColor(larger, left, top, codingOf(colorSpace), pixels, to)) {
        continue;
      }
      for (let i = 0; i < 3; i++) {
        const light = wa * values[source[a + i]] + wb * values[source[b + i]] +
          wc * values[source[c + i]] + wd * values[source[d + i]];
        pixels[to + i] = bytes[light * STEPS + 0.5 | 0];
      }
    }
  }
  return { width, height, pixels };
}

/**
 * Gives a transparent texel the colour of its visible neighbours, since filtering will mix them.
 */
function borrowColor(
  { width, height, pixels }: Pixels,
  left: number,
  top: number,
  { values, bytes }: Coding,
  into: Uint8Array,
  to: number,
): boolean {
  let red = 0;
  let green = 0;
  let blue = 0;
  let total = 0;
  for (let y = top - 2; y < top + 4; y++) {
    // The image is taken to repeat.
    const row = (y + 2 * height) % height * width;
    for (let x = left - 2; x < left + 4; x++) {
      const at = (row + (x + 2 * width) % width) * 4;
      const alpha = pixels[at + 3];
      if (alpha === 0) continue;
      red += alpha * values[pixels[at]];
      green += alpha * values[pixels[at + 1]];
      blue += alpha * values[pixels[at + 2]];
      total += alpha;
    }
  }
  if (total === 0) return false;
  into.set([red, green, blue].map((sum) => bytes[Math.round(sum / total * STEPS)]), to);
  return true;
}
