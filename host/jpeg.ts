import type { WindowSize } from "../platform/window/mod.ts";

const QUALITY = 0.92;

/** Encodes RGBA rows as a JPEG file, in Deno or a browser. Their alpha is lost. */
export async function encodeJpeg(
  { width, height }: WindowSize,
  pixels: Uint8Array,
): Promise<Uint8Array> {
  const canvas = new OffscreenCanvas(width, height);
  const bitmap = await createImageBitmap(new ImageData(new Uint8ClampedArray(pixels), width));
  (canvas.getContext("bitmaprenderer") as ImageBitmapRenderingContext)
    .transferFromImageBitmap(bitmap);
  const file = await canvas.convertToBlob({ type: "image/jpeg", quality: QUALITY });
  return new Uint8Array(await file.arrayBuffer());
}
