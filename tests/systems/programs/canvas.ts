/** Plain WebGPU on `openDevice`'s canvas. Like three.js, it keeps its last pass's descriptor. */

import { openDevice } from "../../../host/device.ts";

using gpu = await openDevice({ window: { title: "Canvas", width: 64, height: 48 } });
const { device, window, canvas } = gpu;
device.addEventListener("uncapturederror", (event) => {
  console.error((event as GPUUncapturedErrorEvent).error.message);
  Deno.exit(1);
});
const context = canvas.getContext("webgpu");
context.configure({ device, format: "bgra8unorm" });

let descriptor: GPURenderPassDescriptor;
function draw(clearValue: number[]): void {
  const view = context.getCurrentTexture().createView();
  descriptor = { colorAttachments: [{ view, clearValue, loadOp: "clear", storeOp: "store" }] };
  const encoder = device.createCommandEncoder();
  encoder.beginRenderPass(descriptor).end();
  device.queue.submit([encoder.finish()]);
  canvas.present();
}

// It draws before any event is taken, and then only when asked to.
draw([1, 0, 0, 1]);
setInterval(() => window.poll(), 10);
console.log("ready");
for await (const bytes of Deno.stdin.readable) {
  const { size, color, frames } = JSON.parse(new TextDecoder().decode(bytes));
  if (size) window.setSize(size[0], size[1]);
  const started = performance.now();
  for (let frame = 0; frame < frames; frame++) draw(color);
  console.log("drawn", canvas.width, canvas.height, performance.now() - started);
}
