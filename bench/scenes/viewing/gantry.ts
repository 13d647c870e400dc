/** Gantry as a model viewer, with everything on. */
import { loadEnvironment, loadModel } from "../../../mod.ts";
import { Renderer } from "../../../renderer/mod.ts";
import { createWebGpuDevice } from "../../../rhi/webgpu/mod.ts";
import { type Bounds, Camera, Scene } from "../../../scene/mod.ts";
import { openDevice } from "../contenders/webgpu.ts";
import { ANISOTROPY, BLOOM, FOV_DEGREES, type Subject, view } from "./contest.ts";

function sphereAround({ min, max }: Bounds): Subject {
  const middle = (axis: number): number => (min[axis] + max[axis]) / 2;
  const radius = Math.hypot(...max.map((most, axis) => most - middle(axis)));
  return { center: [middle(0), middle(1), middle(2)], radius };
}

await view(async (job) => {
  const [gpu, model, environment] = await Promise.all([
    openDevice(),
    loadModel(job.model),
    loadEnvironment(job.environment),
  ]);
  if (!model.bounds) throw new Error(`Cannot time ${model.name}: it has nothing to draw`);
  const subject = job.subject ?? sphereAround(model.bounds);
  const device = createWebGpuDevice(gpu);
  const renderer = new Renderer(device, { anisotropy: ANISOTROPY });
  const target = device.createTexture({
    width: job.width,
    height: job.height,
    format: "rgba8unorm-srgb",
    usage: ["attachment", "copy-src"],
  });
  const scene = new Scene();
  scene.environmentMap = environment;
  scene.sky = true;
  scene.addModel(model);
  const fovY = FOV_DEGREES * Math.PI / 180;
  const camera = new Camera({
    projection: { type: "perspective", fovY, near: subject.radius / 100 },
    toneMapping: "aces",
    ambientOcclusion: true,
    bloom: BLOOM,
  });
  return {
    device: gpu,
    subject,
    frame(eye, at): void {
      camera.position = eye;
      camera.lookAt(at);
      renderer.render(scene.snapshot(), { target, views: [{ camera }], samples: 4 });
    },
    read: () => device.readTexture(target),
  };
});
