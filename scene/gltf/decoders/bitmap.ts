import type { Pixels } from "../../texture_image.ts";
import type { EncodedImage } from "../encoded_image.ts";
import { toRgba } from "./rgba.ts";
import { readWithWebGl } from "./webgl.ts";

/** Deno has no 2D canvas. Its bitmaps give their samples through this undocumented method. */
export const SAMPLES: unique symbol = Symbol.for("Deno_bitmapData");

/** glTF requires that colour profiles be ignored. */
const BITMAP_OPTIONS = { colorSpaceConversion: "none", premultiplyAlpha: "none" } as const;
/** Deno takes "none" to mean that it should divide by alpha. */
export const DENO_BITMAP_OPTIONS = { ...BITMAP_OPTIONS, premultiplyAlpha: "default" } as const;

type Bitmap = ImageBitmap & { [SAMPLES]?(): Uint8Array };

/** The part of a browser's 2D context that is used here; Deno's types lack it. */
interface Context2d {
  drawImage(image: ImageBitmap, x: number, y: number): void;
  getImageData(x: number, y: number, width: number, height: number): ImageData;
}

export function hasDenoBitmaps(): boolean {
  return "ImageBitmap" in globalThis && SAMPLES in ImageBitmap.prototype;
}

/** Decodes PNG, JPEG or WebP with the runtime's own native decoders. */
export async function decodeBitmap({ bytes, format, deep }: EncodedImage): Promise<Pixels> {
  const blob = new Blob([bytes as Uint8Array<ArrayBuffer>]);
  const options = hasDenoBitmaps() ? DENO_BITMAP_OPTIONS : BITMAP_OPTIONS;
  const bitmap: Bitmap = await createImageBitmap(blob, options)
    .catch((cause) => Promise.reject(new Error(`its ${format} data is damaged`, { cause })));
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
function readBitmap(bitmap: Bitmap, deep: boolean): Pixels {
  const { width, height } = bitmap;
  const samples = bitmap[SAMPLES]?.();
  const pixels = samples && toRgba(samples, width * height, deep);
  if (!pixels) throw unreadable();
  return { width, height, pixels };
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
