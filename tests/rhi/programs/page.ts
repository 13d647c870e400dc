/** Runs in a browser, where WebGPU tells of errors only after the call. */

import type { Device, RhiError } from "../../../rhi/mod.ts";
import { createWebGpuDevice, createWebGpuSurface } from "../../../rhi/webgpu/mod.ts";

/** Resolves linear 0.5 into a canvas, and gives the level that the page shows. */
function resolveGrey(device: Device) {
  const canvas = new OffscreenCanvas(8, 8);
  const surface = createWebGpuSurface(device, canvas);
  const { width, height, format } = surface;
  const view = device.createTextureView(
    device.createTexture({ width, height, format, samples: 4, usage: ["attachment"] }),
  );
  const colors = [{ view, resolve: surface.acquire(), clear: [0.5, 0.5, 0.5, 1] as const }];
  device.submit((encoder) => encoder.renderPass({ colors }, () => {}));
  surface.present();
  // Deno's types lack the 2D context.
  const page = new OffscreenCanvas(8, 8).getContext("2d") as unknown as {
    drawImage(image: OffscreenCanvas, x: number, y: number): void;
    getImageData(x: number, y: number, width: number, height: number): ImageData;
  };
  page.drawImage(canvas, 0, 0);
  return page.getImageData(4, 4, 1, 1).data[0];
}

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
  const resolved = resolveGrey(device);
  gpu.destroy();
  const lost = (await device.lost).code;
  await device.close();
  return {
    shader: [shader?.code, shader?.location],
    pipeline: pipeline?.code,
    preferred: surface.format === `${navigator.gpu.getPreferredCanvasFormat()}-srgb`,
    notices: surface.notices.length,
    texels,
    resolved,
    lost,
  };
}

Object.assign(globalThis, { outcome: run() });
