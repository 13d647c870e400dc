// Plain WebGPU in a window: Gantry chooses the GPU and opens the window, and the rest is yours.
import { openDevice } from "@gantry/gantry/device";
import code from "./raw_webgpu.wgsl" with { type: "text" };

using gpu = await openDevice({ window: { title: "Raw WebGPU", width: 800, height: 600 } });
const { device, window, canvas } = gpu;
console.log(gpu.selection.reason);

const format = navigator.gpu.getPreferredCanvasFormat();
const context = canvas.getContext("webgpu");
context.configure({ device, format });

const module = device.createShaderModule({ code });
const pipeline = device.createRenderPipeline({
  layout: "auto",
  vertex: { module },
  fragment: { module, targets: [{ format }] },
});

while (!window.poll().some(({ type }) => type === "close")) {
  const view = context.getCurrentTexture().createView();
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view, clearValue: [0, 0, 0.2, 1], loadOp: "clear", storeOp: "store" }],
  });
  pass.setPipeline(pipeline);
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
  canvas.present();
  await new Promise((resolve) => setTimeout(resolve)); // Lets timers and I/O run between frames.
}
