/** What the tests of shadows build their scenes from. */

import {
  axisAngle,
  Camera,
  type LightOptions,
  planeMesh,
  type Scene,
  standardMaterial,
  type Vec3,
} from "../../scene/mod.ts";
import { type Image, pixelAt } from "../support/image.ts";
import { linear } from "./stage.ts";

/** Turns a plane to face up. */
export const LYING = axisAngle([1, 0, 0], -Math.PI / 2);
export const MATTE = standardMaterial({ roughness: 1 });
/** At 45 degrees: a point at height h has its shadow h further along +X. */
export const SUN: LightOptions = {
  type: "directional",
  direction: [1, -1, 0],
  intensity: 2,
  shadows: true,
};

export function addFloor(scene: Scene, size = 100, position: Vec3 = [0, 0, 0]) {
  return scene.add(planeMesh(size), MATTE, { rotation: LYING, position });
}

/** Looks down from `height` on a square of `size` metres, with +X to the right and +Z down. */
export function overhead(size: number, height: number, [x, y, z]: Vec3 = [0, 0, 0]) {
  return new Camera({
    position: [x, y + height, z],
    rotation: LYING,
    projection: { type: "orthographic", height: size, near: 0, far: 2 * height },
    toneMapping: "none",
  });
}

/** How much of its light a pixel has lost, from 0 to 1, given the picture without shadows. */
export function shadowAt(image: Image, lit: Image, x: number, y: number) {
  return 1 - linear(pixelAt(image, x, y)[1]) / linear(pixelAt(lit, x, y)[1]);
}

/** The area in pixels that is in shadow, and its centre. */
export function measureShadow(image: Image, lit: Image) {
  let area = 0;
  let sumX = 0;
  let sumY = 0;
  for (let y = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++) {
      const shadow = shadowAt(image, lit, x, y) || 0;
      area += shadow;
      sumX += shadow * (x + 0.5);
      sumY += shadow * (y + 0.5);
    }
  }
  return { area, x: sumX / area, y: sumY / area };
}
