// Import this module lazily: most runs take no screenshot.
import { Buffer } from "node:buffer";
import pngjs from "npm:pngjs@7.0.0";
import type { WindowSize } from "../platform/window/mod.ts";

/** Encodes RGBA rows as a PNG file. */
export function encodePng({ width, height }: WindowSize, pixels: Uint8Array): Uint8Array {
  const data = Buffer.from(pixels.buffer, pixels.byteOffset, pixels.length);
  // Trying every filter on each row would take longer than loading and drawing most models.
  const quick = { filterType: 0, deflateLevel: 3, deflateStrategy: 0 };
  return new Uint8Array(pngjs.PNG.sync.write({ width, height, data }, quick));
}
