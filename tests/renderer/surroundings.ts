/** Environments and materials whose light is easy to derive. */
import { type Color, Environment, standardMaterial, type Vec3 } from "../../scene/mod.ts";

/** The direction of a pixel's centre. The middle column faces +X, as in three.js. */
export function directionOf(column: number, row: number, width: number): Vec3 {
  const around = ((column + 0.5) / width - 0.5) * 2 * Math.PI;
  const down = (row + 0.5) / width * 2 * Math.PI;
  return [Math.sin(down) * Math.cos(around), Math.cos(down), Math.sin(down) * Math.sin(around)];
}

export function environmentOf(width: number, light: (direction: Vec3) => Color) {
  const pixels = new Float32Array(2 * width * width);
  for (let pixel = 0; pixel < width * width / 2; pixel++) {
    pixels.set(light(directionOf(pixel % width, Math.floor(pixel / width), width)), 4 * pixel);
  }
  return new Environment({ width, height: width / 2, pixels });
}

export function lambert(albedo: number) {
  return standardMaterial({ baseColor: [albedo, albedo, albedo], roughness: 1, specular: 0 });
}

/** It sends out this light, and reflects none. */
export function lamp(emissive: Color) {
  return standardMaterial({ baseColor: [0, 0, 0], specular: 0, emissive });
}
