/** Runs in a browser, where WebGPU tells of errors only after the call. */

import type { RhiError } from "../../../rhi/mod.ts";
import { createWebGpuDevice, createWebGpuSurface } from "../../../rhi/webgpu/mod.ts";

async function run() {
  const gpu = await (await navigator.gpu.requestAdapter())!.requestDevice();
  const device = createWebGpuDevice(gpu);
  const failure = () => device.flush().then(() => undefined, (error: RhiError) => error);

  device.createShader({ source: { kind: "wgsl", code: "fn main() {\n  let x = missing;\n}" } });
  const shader = await failure();
  const code = "@vertex fn compute_main() -> @builtin(position) vec4f { return vec4f(); }";
  device.createComputePipeline({
    shader: device.createShader({ source: { kind: "wgsl", code } }),
    layouts: [],
  });
  const pipeline = await failure();

  const surface = createWebGpuSurface(device, new OffscreenCanvas(8, 8), { vsync: false });
  const texture = device.createTexture({
    width: 3,
    height: 1,
    format: "r8unorm",
    usage: ["attachment", "copy-src"],
  });
  const target = device.createTextureView(texture);
  for (let frame = 0; frame < 10; frame++) {
    const views = [surface.acquire(), target];
    device.submit((encoder) => {
      for (const view of views) {
        encoder.renderPass({ colors: [{ view, clear: [1, 0, 0, 1] }] }, () => {});
      }
    });
    surface.present();
    await device.throttle();
  }
  const texels = [...await device.readTexture(texture)];
  gpu.destroy();
  const lost = (await device.lost).code;
  await device.close();
  return {
    shader: [shader?.code, shader?.location],
    pipeline: pipeline?.code,
    preferred: surface.format === `${navigator.gpu.getPreferredCanvasFormat()}-srgb`,
    notices: surface.notices.length,
    texels,
    lost,
  };
}

Object.assign(globalThis, { outcome: run() });
