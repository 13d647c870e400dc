/** Runs a picture's test on each path that the renderer can take to it. */

import type { FrameOptions } from "../../renderer/mod.ts";
import { type Camera, type Color, planeMesh, type Scene, unlitMaterial } from "../../scene/mod.ts";
import type { Image } from "../support/image.ts";
import { crowd, darkScene, flatCamera, pixelTest, type Stage } from "./stage.ts";

export const RED = [255, 0, 0];
export const GREEN = [0, 255, 0];
export const BLUE = [0, 0, 255];
export const LEFT = { x: 0, y: 0, width: 0.5, height: 1 };
export const RIGHT = { x: 0.5, y: 0, width: 0.5, height: 1 };

export interface Setting {
  stage: Stage;
  scene: Scene;
  /** Sees -1 to 1 in 64 pixels, so a pixel is 1/32 m, and the origin is at 32, 32. */
  camera: Camera;
  samples: 1 | 4;
  draw(options?: Partial<FrameOptions>): Promise<Image>;
}

export function testInEverySetting(name: string, body: (setting: Setting) => Promise<void>) {
  pixelTest(name, async (stage, { step }) => {
    for (
      const [size, samples] of [["small", 1], ["large", 1], ["small", 4], ["large", 4]] as const
    ) {
      await step(`in a ${size} world, at ${samples}x`, async () => {
        const scene = darkScene();
        const camera = flatCamera();
        if (size === "large") crowd(scene);
        const draw: Setting["draw"] = (more) => stage.draw(scene, camera, { samples, ...more });
        await body({ stage, scene, camera, samples, draw });
      });
    }
  }, 64);
}

/** Adds an unlit square that faces +Z. */
export function addSquare(scene: Scene, color: Color, size: number, x = 0, y = 0, z = 0) {
  return scene.add(planeMesh(size), unlitMaterial({ baseColor: color }), { position: [x, y, z] });
}

/** How many pixels have exactly this colour. */
export function countOf({ data }: Image, color: readonly number[]) {
  let count = 0;
  for (let at = 0; at < data.length; at += 4) {
    if (color.every((level, channel) => data[at + channel] === level)) count++;
  }
  return count;
}
