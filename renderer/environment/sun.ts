/**
 * Finds an environment's sun. Blurred into the atlas, it would give rough surfaces round highlights
 * of the wrong extent. So it is taken out, and materials treat it as a directional light.
 */

import type { Color, Environment, Vec3 } from "../../scene/mod.ts";
import { add, direction, dot, scale } from "../../scene/vector.ts";

/** In radians. A light that fits in this radius is as good as a point. */
export const SUN_RADIUS = 0.03;
/** Within that radius, the sun is whatever exceeds this many times the image's mean. */
const CEILING = 50;
/** The least share of all the light that a sun has. */
const MIN_SHARE = 0.1;
/**
 * The least share of the excess light within three radii that must lie within one. A large lamp has
 * less.
 */
const MIN_COMPACTNESS = 0.8;

/** In the image's axes and units. A brightness is the sum of red, green and blue. */
export interface Sun {
  readonly direction: Vec3;
  readonly lux: Color;
  /** The middle of the disc that it was taken from, and the brightness that is left there. */
  readonly center: Vec3;
  readonly ceiling: number;
}

interface Survey {
  /** The greatest brightness of a pixel, and the mean over all directions. */
  readonly peak: number;
  readonly mean: number;
  readonly sun: Sun | undefined;
}

export function survey(environment: Environment): Survey {
  const { width, height, pixels } = environment;
  let total = 0;
  let peak = 0;
  let brightest = 0;
  for (let row = 0, at = 0; row < height; row++) {
    let sum = 0;
    for (let column = 0; column < width; column++, at += 4) {
      const brightness = pixels[at] + pixels[at + 1] + pixels[at + 2];
      sum += brightness;
      if (brightness <= peak) continue;
      peak = brightness;
      brightest = at / 4;
    }
    total += sum * solidAngleOf(environment, row);
  }
  const mean = total / (4 * Math.PI);
  const ceiling = CEILING * mean;
  // The pixels of a small image are themselves too large to be points.
  if (peak <= ceiling || Math.PI / Math.min(width / 2, height) > SUN_RADIUS) {
    return { peak, mean, sun: undefined };
  }
  const first = directionOf(environment, brightest % width, Math.floor(brightest / width));
  // The brightest pixel of a flat disc lies at its edge.
  const wide = excessNear(environment, first, 3 * SUN_RADIUS, ceiling);
  const center = wide.direction;
  const { brightness, ...light } = excessNear(environment, center, SUN_RADIUS, ceiling);
  const isSun = brightness >= Math.max(MIN_SHARE * total, MIN_COMPACTNESS * wide.brightness);
  return { peak, mean, sun: isSun ? { ...light, center, ceiling } : undefined };
}

function excessNear(
  environment: Environment,
  center: Vec3,
  radius: number,
  ceiling: number,
): Pick<Sun, "direction" | "lux"> & { brightness: number } {
  const { width, height, pixels } = environment;
  const rowAt = (angle: number): number => (Math.acos(center[1]) + angle) / Math.PI * height;
  const end = Math.min(height, rowAt(radius));
  let lux: Color = [0, 0, 0];
  let towards: Vec3 = [0, 0, 0];
  for (let row = Math.max(0, Math.floor(rowAt(-radius))); row < end; row++) {
    for (let column = 0, at = 4 * width * row; column < width; column++, at += 4) {
      const brightness = pixels[at] + pixels[at + 1] + pixels[at + 2];
      if (brightness <= ceiling) continue;
      const way = directionOf(environment, column, row);
      if (dot(way, center) < Math.cos(radius)) continue;
      const weight = (1 - ceiling / brightness) * solidAngleOf(environment, row);
      lux = add(lux, scale([pixels[at], pixels[at + 1], pixels[at + 2]], weight));
      towards = add(towards, scale(way, brightness * weight));
    }
  }
  return { lux, direction: direction(towards) ?? center, brightness: lux[0] + lux[1] + lux[2] };
}

function directionOf({ width, height }: Environment, column: number, row: number): Vec3 {
  const around = ((column + 0.5) / width - 0.5) * 2 * Math.PI;
  const down = (row + 0.5) / height * Math.PI;
  return [Math.sin(down) * Math.cos(around), Math.cos(down), Math.sin(down) * Math.sin(around)];
}

function solidAngleOf({ width, height }: Environment, row: number): number {
  return 2 * Math.PI * Math.PI / (width * height) * Math.sin((row + 0.5) / height * Math.PI);
}
