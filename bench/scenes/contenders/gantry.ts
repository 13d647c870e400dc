/** Gantry the plain way: one object per thing, through the public API. */
import { Renderer, type RendererOptions } from "../../../renderer/mod.ts";
import { createWebGpuDevice } from "../../../rhi/webgpu/mod.ts";
import { Camera } from "../../../scene/mod.ts";
import { GantryScene } from "./gantry_scene.ts";
import { compete } from "./harness.ts";
import { openDevice } from "./webgpu.ts";

await compete(async (job) => {
  const gpu = await openDevice();
  const device = createWebGpuDevice(gpu);
  const switches = Object.fromEntries(job.without.map((name) => [name, false]));
  const renderer: Renderer & { prepare?(snapshot: unknown): Promise<void> } = new Renderer(
    device,
    switches as RendererOptions,
  );
  const target = device.createTexture({
    width: job.width,
    height: job.height,
    format: "rgba8unorm-srgb",
    usage: ["attachment", "copy-src"],
  });

  return (stage) => {
    const built = new GantryScene(stage);
    const { fovY, near } = stage.lens;
    const camera = new Camera({ projection: { type: "perspective", fovY, near } });
    return {
      device: gpu,
      frame(seconds: number): void {
        const pose = stage.pose(seconds);
        camera.position = pose.eye;
        camera.lookAt(pose.target);
        built.update(seconds);
        renderer.render(built.scene.snapshot(), { target, views: [{ camera }], samples: 1 });
      },
      prepare: async () => await renderer.prepare?.(built.scene.snapshot()),
      read: () => device.readTexture(target),
    };
  };
});
