import type { WindowSize } from "../window/types.ts";
import { page } from "./dom.ts";

/** Encodes RGBA rows as a PNG file. */
export async function encodePng(
  { width, height }: WindowSize,
  pixels: Uint8Array,
): Promise<Uint8Array> {
  const canvas = new page.OffscreenCanvas(width, height);
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels), width), 0, 0);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}
