// Compute with no window: counts the primes below a million on the best GPU that works.
import { openDevice } from "@gantry/gantry/device";
import code from "./headless_compute.wgsl" with { type: "text" };

const LIMIT = 1_000_000;
const WORKGROUP_SIZE = 64;

using gpu = await openDevice();
const { device } = gpu;
console.log(gpu.selection.reason);

const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
const count = device.createBuffer({ size: 4, usage: STORAGE | COPY_SRC });
const result = device.createBuffer({ size: 4, usage: COPY_DST | MAP_READ });
const pipeline = device.createComputePipeline({
  layout: "auto",
  compute: { module: device.createShaderModule({ code }), constants: { LIMIT, WORKGROUP_SIZE } },
});
const bindings = device.createBindGroup({
  layout: pipeline.getBindGroupLayout(0),
  entries: [{ binding: 0, resource: { buffer: count } }],
});

const encoder = device.createCommandEncoder();
const pass = encoder.beginComputePass();
pass.setPipeline(pipeline);
pass.setBindGroup(0, bindings);
pass.dispatchWorkgroups(Math.ceil(LIMIT / WORKGROUP_SIZE));
pass.end();
encoder.copyBufferToBuffer(count, 0, result, 0, 4);
device.queue.submit([encoder.finish()]);

await result.mapAsync(GPUMapMode.READ);
console.log(`${new Uint32Array(result.getMappedRange())[0]} primes below ${LIMIT}`);
