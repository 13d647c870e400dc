/** Draws balls, half of them behind a wall, with every optimisation and with none. */

import { createWebGpuDevice } from "../../../rhi/webgpu/mod.ts";
import { Camera, Mesh, planeMesh, Scene, unlitMaterial } from "../../../scene/mod.ts";
import { differing, drawer } from "../../renderer/drawer.ts";
import { ballData } from "../../renderer/random_scenes.ts";

export async function compare() {
  const adapter = await navigator.gpu.requestAdapter();
  const device = createWebGpuDevice(await adapter!.requestDevice());
  const target = device.createTexture({
    width: 64,
    height: 64,
    format: "rgba8unorm-srgb",
    usage: ["attachment", "copy-src"],
  });
  const scene = new Scene();
  const ball = new Mesh(ballData(32));
  const solid = unlitMaterial({ baseColor: [1, 0, 0] });
  const veil = unlitMaterial({ baseColor: [0, 1, 0, 0.5], alphaMode: "blend" });
  scene.add(planeMesh(30), unlitMaterial(), { position: [15, 0, -12] });
  for (const x of [-8, -5, 6, 8]) {
    scene.add(ball, solid, { position: [x, 2, -20] });
    scene.add(ball, veil, { position: [x, -2, -20] });
  }
  const camera = new Camera({ projection: { type: "perspective", fovY: 1, near: 0.1 } });
  camera.ambientOcclusion = true;

  const plain = drawer({ device, target }, {});
  const optimised = drawer({ device, target }, { occlusion: true, levelsOfDetail: true });
  const expected = await plain.draw(scene, camera, { samples: 4 });
  const draw = (fullDetail: boolean) => optimised.draw(scene, camera, { samples: 4, fullDetail });
  await draw(true);
  await draw(true);
  await optimised.renderer.settled();
  const occluded = await draw(true);
  const simplified = await draw(false);
  plain.renderer.close();
  optimised.renderer.close();
  device.release(target);
  return {
    differing: differing(occluded.pixels, expected.pixels),
    triangles: [expected, occluded, simplified].map(({ triangles }) => triangles),
    leaks: await device.close(),
  };
}
