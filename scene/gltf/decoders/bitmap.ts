import type { Pixels } from "../../texture_image.ts";
import type { EncodedImage } from "../encoded_image.ts";
import { readWithWebGl } from "./webgl.ts";

/** Deno has no 2D canvas. Its bitmaps give their samples through this undocumented method. */
const SAMPLES: unique symbol = Symbol.for("Deno_bitmapData");

type Bitmap = ImageBitmap & { [SAMPLES]?(): Uint8Array };

/** The part of a browser's 2D context that is used here; Deno's types lack it. */
interface Context2d {
  drawImage(image: ImageBitmap, x: number, y: number): void;
  getImageData(x: number, y: number, width: number, height: number): ImageData;
}

/** Decodes PNG, JPEG or WebP with the runtime's own native decoders. */
export async function decodeBitmap({ bytes, format, deep }: EncodedImage): Promise<Pixels> {
  const blob = new Blob([bytes as Uint8Array<ArrayBuffer>]);
  // glTF requires that colour profiles be ignored.
  const bitmap: Bitmap = await createImageBitmap(blob, {
    colorSpaceConversion: "none",
    // Deno takes "none" to mean that it should divide by alpha.
    premultiplyAlpha: SAMPLES in ImageBitmap.prototype ? "default" : "none",
  }).catch((cause) => Promise.reject(new Error(`its ${format} data is damaged`, { cause })));
  const { width, height } = bitmap;
  try {
    if (bitmap[SAMPLES]) return readBitmap(bitmap, deep ?? false);
    const pixels = (format === "JPEG" ? undefined : await readWithWebGl(bitmap)) ??
      readCanvas(bitmap);
    return { width, height, pixels };
  } finally {
    bitmap.close();
  }
}

/** The pixels of one of Deno's bitmaps. `deep` says that it has 16 bits to a sample. */
export function readBitmap(bitmap: Bitmap, deep: boolean): Pixels {
  const { width, height } = bitmap;
  const samples = bitmap[SAMPLES]?.();
  if (!samples) throw unreadable();
  return { width, height, pixels: toRgba(samples, width * height, deep ? 2 : 1) };
}

/** Widens grey, grey with alpha or RGB, and keeps the high byte of little-endian 16-bit samples. */
function toRgba(samples: Uint8Array, count: number, sampleBytes: number): Uint8Array {
  const stride = samples.length / count;
  const channels = stride / sampleBytes;
  if (![1, 2, 3, 4].includes(channels)) throw unreadable();
  if (channels === 4 && sampleBytes === 1) return samples;
  const step = channels < 3 ? 0 : sampleBytes;
  const alpha = channels % 2 === 0 ? stride - sampleBytes : 0;
  const pixels = new Uint8Array(count * 4);
  for (let from = sampleBytes - 1, to = 0; to < pixels.length; from += stride, to += 4) {
    pixels[to] = samples[from];
    pixels[to + 1] = samples[from + step];
    pixels[to + 2] = samples[from + 2 * step];
    pixels[to + 3] = alpha ? samples[from + alpha] : 255;
  }
  return pixels;
}

function readCanvas(bitmap: ImageBitmap): Uint8Array {
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d") as unknown as
    | Context2d
    | null;
  if (!context) throw unreadable();
  context.drawImage(bitmap, 0, 0);
  return new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
}

function unreadable(): Error {
  return new Error(
    "the image is sound, but this runtime offers no known way to read its texels; " +
      "update Gantry, or use Deno 2.9",
  );
}
