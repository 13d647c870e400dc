/**
 * The glTF importer widens samples in the same way, with `toRgba`. They cannot share it: the device
 * entry point must not reach `scene/`, and `scene/` imports no other layer.
 */

import type { ImagePixels } from "./external_image.ts";

/** Deno has no 2D canvas. Its bitmaps give their samples through this undocumented method. */
const SAMPLES: unique symbol = Symbol.for("Deno_bitmapData");

/** For grey, grey with alpha, RGB and RGBA: the channels that red, green, blue and alpha come from. */
const CHANNELS: readonly (readonly number[])[] = [[0, 0, 0], [0, 0, 0, 1], [0, 1, 2], [0, 1, 2, 3]];

/** The pixels of one of Deno's bitmaps. `deep` says that it has 16 bits to a sample. */
export function bitmapPixels(
  bitmap: ImageBitmap & { [SAMPLES]?(): Uint8Array },
  deep: boolean,
): ImagePixels {
  const { width, height } = bitmap;
  const count = width * height;
  const samples = bitmap[SAMPLES]?.() ?? new Uint8Array();
  const sampleBytes = deep ? 2 : 1;
  const stride = samples.length / count;
  const channels = CHANNELS[stride / sampleBytes - 1];
  if (!channels) {
    throw new Error(
      "Cannot read an image's pixels in this runtime; update Gantry, or use Deno 2.9.",
    );
  }
  if (stride === 4 && !deep) return { width, height, pixels: samples };
  const pixels = new Uint8Array(4 * count).fill(255);
  channels.forEach((channel, to) => {
    // A sample's high byte is its last.
    const from = (channel + 1) * sampleBytes - 1;
    for (let at = 0; at < count; at++) pixels[4 * at + to] = samples[at * stride + from];
  });
  return { width, height, pixels };
}
