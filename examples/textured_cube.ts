/** A spinning textured cube in a window, drawn with the hardware interface alone. */

import { openDevice } from "@gantry/gantry/device";
import { RhiError } from "@gantry/gantry/rhi";
import { createWebGpuDevice, createWebGpuSurface } from "@gantry/gantry/rhi/webgpu";
import code from "./textured_cube.wgsl" with { type: "text" };

const ORANGE = [255, 128, 0, 255];
const WHITE = [255, 255, 255, 255];
/** The right and up axes of each face. */
const FACES = [
  [1, 0, 0, 0, 1, 0],
  [0, 1, 0, 1, 0, 0],
  [0, 1, 0, 0, 0, 1],
  [0, 0, 1, 0, 1, 0],
  [0, 0, 1, 1, 0, 0],
  [1, 0, 0, 0, 0, 1],
];

using gpu = await openDevice({ window: { title: "Textured cube", width: 640, height: 480 } });
console.error(gpu.selection.reason);
// Closing the device frees everything made on it.
await using device = createWebGpuDevice(gpu.device, { safeWait: gpu.safeWait });
using surface = createWebGpuSurface(device, gpu.canvas);

const square = device.createBuffer({
  usage: ["vertex"],
  data: new Float32Array([-1, -1, 1, -1, 1, 1, -1, 1]),
});
const indices = device.createBuffer({
  usage: ["index"],
  data: new Uint16Array([0, 1, 2, 0, 2, 3]),
});
const faces = device.createBuffer({ usage: ["vertex"], data: new Float32Array(FACES.flat()) });
/** The shader's `Frame`: the angle and the aspect. */
const frame = device.createBuffer({ usage: ["uniform"], size: 8 });
const checks = device.createTexture({
  width: 2,
  height: 2,
  format: "rgba8unorm-srgb",
  usage: ["sampled"],
});
device.writeTexture(checks, new Uint8Array([ORANGE, WHITE, WHITE, ORANGE].flat()));

const layout = device.createBindGroupLayout({
  entries: [
    { binding: 0, kind: "uniform", stages: ["vertex"] },
    { binding: 1, kind: "texture", stages: ["fragment"] },
    { binding: 2, kind: "sampler", stages: ["fragment"] },
  ],
});
const group = device.createBindGroup({
  layout,
  entries: [
    { binding: 0, buffer: frame },
    { binding: 1, view: device.createTextureView(checks) },
    { binding: 2, sampler: device.createSampler({ addressU: "repeat", addressV: "repeat" }) },
  ],
});
const pipeline = device.createRenderPipeline({
  shader: device.createShader({ label: "cube", source: { kind: "wgsl", code } }),
  layouts: [layout],
  vertexBuffers: [
    { stride: 8, attributes: [{ location: 0, offset: 0, format: "float32x2" }] },
    {
      stride: 24,
      step: "instance",
      attributes: [
        { location: 1, offset: 0, format: "float32x3" },
        { location: 2, offset: 12, format: "float32x3" },
      ],
    },
  ],
  // A convex shape needs no depth buffer once its back faces are culled.
  cull: "back",
  colors: [{ format: surface.format }],
});

function drawFrame(seconds: number): void {
  const view = surface.acquire();
  device.writeBuffer(frame, 0, new Float32Array([seconds, surface.width / surface.height]));
  device.submit((encoder) =>
    encoder.renderPass({ colors: [{ view, clear: [0, 0.01, 0.05, 1] }] }, (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.setVertexBuffer(0, square);
      pass.setVertexBuffer(1, faces);
      pass.setIndexBuffer(indices, "uint16");
      pass.drawIndexed(6, FACES.length);
    })
  );
  surface.present();
}

while (!gpu.window.poll().some((event) => event.type === "close")) {
  surface.resize(gpu.window.size.width, gpu.window.size.height);
  try {
    drawFrame(performance.now() / 1000);
    await device.throttle();
  } catch (error) {
    // These pass by themselves, as when the window is minimised or being resized.
    const passing = ["surface-empty", "surface-outdated", "surface-timeout"];
    if (!(error instanceof RhiError && passing.includes(error.code))) throw error;
    await new Promise((resolve) => setTimeout(resolve, 16));
  }
}
