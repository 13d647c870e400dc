/** 10,000 bind-and-draw calls through the interface, beside the same calls on WebGPU itself. */

import { createWebGpuDevice } from "@gantry/gantry/rhi/webgpu";
import { median } from "../statistics.ts";
import code from "./triangle.wgsl" with { type: "text" };

export const DRAWS = 10_000;
const GROUPS = 256;
const MESHES = 16;
const ROUNDS = 101;
const WARM_UP_ROUNDS = 20;

/** Records and submits one frame, and calls `loop` to run its draws. */
type Frame = (loop: (draws: () => void) => void) => void;

/** Medians over all rounds. */
interface DrawCost {
  /** The draw calls alone. */
  readonly recordMs: number;
  /** With the pass, `finish` and `submit`. */
  readonly frameMs: number;
  /** The growth of the JavaScript heap across the draw calls. */
  readonly heapBytes: number;
}

function directFrame(gpu: GPUDevice): Frame {
  const module = gpu.createShaderModule({ code });
  const layout = gpu.createBindGroupLayout({
    entries: [{ binding: 0, visibility: GPUShaderStage.VERTEX, buffer: {} }],
  });
  const pipeline = gpu.createRenderPipeline({
    layout: gpu.createPipelineLayout({ bindGroupLayouts: [layout] }),
    vertex: {
      module,
      buffers: [{
        arrayStride: 8,
        attributes: [{ shaderLocation: 0, offset: 0, format: "float32x2" }],
      }],
    },
    fragment: { module, targets: [{ format: "rgba8unorm" }] },
  });
  const buffer = (usage: number): GPUBuffer =>
    gpu.createBuffer({
      size: 32,
      usage: usage | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
    });
  const groups = Array.from(
    { length: GROUPS },
    () =>
      gpu.createBindGroup({
        layout,
        entries: [{ binding: 0, resource: { buffer: buffer(GPUBufferUsage.UNIFORM) } }],
      }),
  );
  const meshes = Array.from({ length: MESHES }, () => buffer(GPUBufferUsage.VERTEX));
  const indices = buffer(GPUBufferUsage.INDEX);
  const view = gpu.createTexture({
    size: [4, 4],
    format: "rgba8unorm",
    usage: GPUTextureUsage.RENDER_ATTACHMENT,
  }).createView();
  return (loop) => {
    const encoder = gpu.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, loadOp: "load", storeOp: "store" }],
    });
    pass.setPipeline(pipeline);
    pass.setIndexBuffer(indices, "uint16");
    loop(() => {
      for (let draw = 0; draw < DRAWS; draw++) {
        pass.setBindGroup(0, groups[draw % GROUPS]);
        pass.setVertexBuffer(0, meshes[draw % MESHES]);
        pass.drawIndexed(3);
      }
    });
    pass.end();
    gpu.queue.submit([encoder.finish()]);
  };
}

function interfaceFrame(gpu: GPUDevice): Frame {
  const device = createWebGpuDevice(gpu);
  const layout = device.createBindGroupLayout({
    entries: [{ binding: 0, kind: "uniform", stages: ["vertex"] }],
  });
  const pipeline = device.createRenderPipeline({
    shader: device.createShader({ source: { kind: "wgsl", code } }),
    layouts: [layout],
    vertexBuffers: [{ stride: 8, attributes: [{ location: 0, offset: 0, format: "float32x2" }] }],
    colors: [{ format: "rgba8unorm" }],
  });
  const groups = Array.from(
    { length: GROUPS },
    () =>
      device.createBindGroup({
        layout,
        entries: [{ binding: 0, buffer: device.createBuffer({ size: 32, usage: ["uniform"] }) }],
      }),
  );
  const meshes = Array.from(
    { length: MESHES },
    () => device.createBuffer({ size: 32, usage: ["vertex"] }),
  );
  const indices = device.createBuffer({ size: 32, usage: ["index"] });
  const view = device.createTextureView(
    device.createTexture({ width: 4, height: 4, format: "rgba8unorm", usage: ["attachment"] }),
  );
  return (loop) =>
    device.submit((encoder) =>
      encoder.renderPass({ colors: [{ view }] }, (pass) => {
        pass.setPipeline(pipeline);
        pass.setIndexBuffer(indices, "uint16");
        loop(() => {
          for (let draw = 0; draw < DRAWS; draw++) {
            pass.setBindGroup(0, groups[draw % GROUPS]);
            pass.setVertexBuffer(0, meshes[draw % MESHES]);
            pass.drawIndexed(3);
          }
        });
      })
    );
}

function measure(frame: Frame): DrawCost {
  let recordMs = 0;
  let heapBytes = 0;
  let samplingMs = 0;
  const start = performance.now();
  frame((draws) => {
    const entered = performance.now();
    const before = Deno.memoryUsage().heapUsed;
    const began = performance.now();
    draws();
    recordMs = performance.now() - began;
    heapBytes = Deno.memoryUsage().heapUsed - before;
    samplingMs = performance.now() - entered - recordMs;
  });
  return { recordMs, frameMs: performance.now() - start - samplingMs, heapBytes };
}

function medians(rounds: DrawCost[]): DrawCost {
  const of = (key: keyof DrawCost): number => median(rounds.map((round) => round[key]));
  return { recordMs: of("recordMs"), frameMs: of("frameMs"), heapBytes: of("heapBytes") };
}

/** The two take turns to go first, and each starts on an idle GPU. */
export async function compareDraws(gpu: GPUDevice): Promise<{ direct: DrawCost; rhi: DrawCost }> {
  const contenders = [directFrame(gpu), interfaceFrame(gpu)].map((frame) => ({
    frame,
    rounds: [] as DrawCost[],
  }));
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    for (const { frame, rounds } of round % 2 === 0 ? contenders : contenders.toReversed()) {
      const cost = measure(frame);
      if (round >= 0) rounds.push(cost);
      await gpu.queue.onSubmittedWorkDone();
    }
  }
  const [direct, rhi] = contenders.map(({ rounds }) => medians(rounds));
  return { direct, rhi };
}
