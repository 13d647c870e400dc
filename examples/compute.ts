/** Finds the longest Collatz sequence that starts at or below 10,000, on the best GPU. */

import { openDevice } from "@gantry/gantry/device";
import { createWebGpuDevice } from "@gantry/gantry/rhi/webgpu";
import code from "./compute.wgsl" with { type: "text" };

const COUNT = 10_000;
const WORKGROUP_SIZE = 64;

using gpu = await openDevice();
console.error(gpu.selection.reason);
// Closing the device frees everything made on it.
await using device = createWebGpuDevice(gpu.device);

const numbers = device.createBuffer({
  label: "numbers",
  usage: ["storage"],
  data: Uint32Array.from({ length: COUNT }, (_, index) => index + 1),
});
const layout = device.createBindGroupLayout({
  entries: [{ binding: 0, kind: "storage", stages: ["compute"] }],
});
const group = device.createBindGroup({ layout, entries: [{ binding: 0, buffer: numbers }] });
const shader = device.createShader({ label: "collatz", source: { kind: "wgsl", code } });
const pipeline = device.createComputePipeline({ shader, layouts: [layout] });

device.submit((encoder) =>
  encoder.computePass({}, (pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatch(Math.ceil(COUNT / WORKGROUP_SIZE));
  })
);

const steps = new Uint32Array((await device.readBuffer(numbers)).buffer);
const most = Math.max(...steps);
console.log(`${steps.indexOf(most) + 1} takes ${most} steps to reach 1.`);
