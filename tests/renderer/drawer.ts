/** What tests use to compare renderers with different optimisations. */

import { type FrameOptions, Renderer, type RendererOptions } from "../../renderer/mod.ts";
import type { Camera, Scene } from "../../scene/mod.ts";
import { DrawCounter, overriding } from "./draw_counter.ts";
import type { Stage } from "./stage.ts";

const PLAIN = { pooling: false, occlusion: false, levelsOfDetail: false };

/** A renderer with some optimisations, whose `draw` gives the pixels and counts the triangles. */
export function drawer(
  { device, target }: Pick<Stage, "device" | "target">,
  options: RendererOptions,
  { limits = {}, counts = true } = {},
) {
  const counter = new DrawCounter(overriding(device, { limits: { ...device.limits, ...limits } }));
  const renderer = new Renderer(counts ? counter.device : device, { ...PLAIN, ...options });
  const render = (scene: Scene, camera: Camera, more: Partial<FrameOptions> = {}) =>
    renderer.render(scene.snapshot(), { target, views: [{ camera }], samples: 1, ...more });
  return {
    renderer,
    async draw(scene: Scene, camera: Camera, more: Partial<FrameOptions> = {}) {
      render(scene, camera, more);
      const [pixels, { triangles }] = await Promise.all([
        device.readTexture(target),
        counter.take(),
      ]);
      return { pixels, triangles };
    },
    [Symbol.dispose]: () => renderer.close(),
  };
}

/** How many pixels differ by more than `tolerance` in any channel. */
export function differing(a: Uint8Array, b: Uint8Array, tolerance = 0) {
  let count = 0;
  for (let at = 0; at < a.length; at += 4) {
    count += Number([0, 1, 2].some((part) => Math.abs(a[at + part] - b[at + part]) > tolerance));
  }
  return count;
}
