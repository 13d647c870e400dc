// Import this module lazily: most runs take no screenshot.
import { encode } from "npm:fast-png@8.0.0";
import type { WindowSize } from "../platform/window/mod.ts";

/** Encodes RGBA rows as a PNG file. */
export function encodePng({ width, height }: WindowSize, pixels: Uint8Array): Uint8Array {
  return encode({ width, height, data: pixels });
}
