/** How each of Gantry's programs draws its scene. */
import { Renderer } from "../../../renderer/mod.ts";
import { createWebGpuDevice } from "../../../rhi/webgpu/mod.ts";
import { Camera, type Scene } from "../../../scene/mod.ts";
import type { Stage } from "../stages/stage.ts";
import { compete } from "./harness.ts";
import { openDevice } from "./webgpu.ts";

/** A scene, and what brings it to a time. */
interface Built {
  readonly scene: Scene;
  update(seconds: number): void;
}

export function competeAsGantry(build: (stage: Stage) => Built | Promise<Built>): Promise<never> {
  return compete(async (job) => {
    const gpu = await openDevice();
    const device = createWebGpuDevice(gpu);
    const switches = Object.fromEntries(job.without.map((name) => [name, false]));
    const renderer = new Renderer(device, switches);
    const target = device.createTexture({
      width: job.width,
      height: job.height,
      format: "rgba8unorm-srgb",
      usage: ["attachment", "copy-src"],
    });

    return async (stage) => {
      const built = await build(stage);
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
        prepare: () => renderer.settled(),
        read: () => device.readTexture(target),
      };
    };
  });
}
