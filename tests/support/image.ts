/** Pictures as RGBA bytes, and assertions on their pixels. */

import { convertIndexedToRgb, decode } from "npm:fast-png@8.0.0";
import { assert } from "./assert.ts";

/** 8-bit RGBA pixels, row by row from the top left. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

export type Rgba = [red: number, green: number, blue: number, alpha: number];

/** Decodes an 8- or 16-bit PNG, or one with a palette. */
export function decodePng(bytes: Uint8Array): Image {
  const png = decode(bytes);
  const { width, height } = png;
  const samples = png.palette ? convertIndexedToRgb(png) : png.data;
  const channels = samples.length / (width * height);
  const shift = png.depth === 16 ? 8 : 0;
  const data = new Uint8Array(width * height * 4);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const from = pixel * channels;
    for (let i = 0; i < 3; i++) {
      data[pixel * 4 + i] = samples[from + (channels < 3 ? 0 : i)] >> shift;
    }
    data[pixel * 4 + 3] = channels % 2 === 0 ? samples[from + channels - 1] >> shift : 255;
  }
  return { width, height, data };
}

export async function readPng(path: string | URL): Promise<Image> {
  return decodePng(await Deno.readFile(path));
}

/** The pixel that covers the point (x, y). */
export function pixelAt({ width, height, data }: Image, x: number, y: number): Rgba {
  // Tests scan whole pictures with this, so the message is made only when it is needed.
  const isInside = x >= 0 && x < width && y >= 0 && y < height;
  if (!isInside) assert.fail(`${x},${y} is outside ${width}x${height}`);
  const at = (Math.floor(y) * width + Math.floor(x)) * 4;
  return [data[at], data[at + 1], data[at + 2], data[at + 3]];
}

/** Whether each channel that `expected` gives (RGB or RGBA) is within `tolerance` levels. */
export function isNear(actual: Rgba, expected: readonly number[], tolerance = 0): boolean {
  return expected.every((level, channel) => Math.abs(actual[channel] - level) <= tolerance);
}

export function assertPixel(
  image: Image,
  x: number,
  y: number,
  expected: readonly number[],
  tolerance = 0,
): void {
  const actual = pixelAt(image, x, y);
  if (isNear(actual, expected, tolerance)) return;
  assert.fail(`pixel ${x},${y} is ${actual}, not within ${tolerance} of ${expected}`);
}

/** The largest difference in any channel, and how many pixels differ by more than `tolerance`. */
export function compareImages(
  a: Image,
  b: Image,
  tolerance = 0,
): { maxDifference: number; differingPixels: number } {
  assert.deepEqual([a.width, a.height], [b.width, b.height], "the images differ in size");
  let maxDifference = 0;
  let differingPixels = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    let difference = 0;
    for (let i = at; i < at + 4; i++) {
      difference = Math.max(difference, Math.abs(a.data[i] - b.data[i]));
    }
    if (difference > tolerance) differingPixels++;
    maxDifference = Math.max(maxDifference, difference);
  }
  return { maxDifference, differingPixels };
}

export function assertImagesMatch(actual: Image, expected: Image, tolerance = 0): void {
  const { maxDifference, differingPixels } = compareImages(actual, expected, tolerance);
  assert.ok(
    differingPixels === 0,
    `${differingPixels} pixels differ by more than ${tolerance} levels, at most by ${maxDifference}`,
  );
}
