/** WebGPU by hand, for the cubes alone: one draw, and 12 bytes for an object that moves. */
import { BOX_SIZES, FINISHES, FOV_Y } from "../../../host/scenes/cubes_layout.ts";
import type { Job } from "../job.ts";
import { BACKGROUND, type Stage, SUN } from "../stages/stage.ts";
import code from "./floor.wgsl" with { type: "text" };
import { compete, type Contender } from "./harness.ts";
import { instancesOf } from "./instances.ts";
import { openDevice, readPixels } from "./webgpu.ts";

const COLOR_FORMAT = "rgba8unorm-srgb";
const DEPTH_FORMAT = "depth32float";
const NEAR = 0.1;

/** The shader's `View`, for a camera that looks at the origin, with infinite reversed depth. */
function viewFrom([x, y, z]: readonly number[], aspect: number): Float32Array<ArrayBuffer> {
  const distance = Math.hypot(x, y, z);
  const level = Math.hypot(x, z);
  const zoom = 1 / Math.tan(FOV_Y / 2);
  const back = [x / distance, y / distance, z / distance];
  const right = [z / level, 0, -x / level];
  const up = [-back[1] * x / level, level / distance, -back[1] * z / level];
  const view = new Float32Array(20);
  for (let axis = 0; axis < 3; axis++) {
    view.set([right[axis] * zoom / aspect, up[axis] * zoom, 0, -back[axis]], axis * 4);
  }
  view.set([0, 0, NEAR, distance, x, y, z], 12);
  return view;
}

function createPipeline(device: GPUDevice): GPURenderPipeline {
  const module = device.createShaderModule({ code });
  const vector = (shaderLocation: number): GPUVertexAttribute => (
    { shaderLocation, offset: 0, format: "float32x3" }
  );
  const kinds: GPUVertexAttribute = { shaderLocation: 3, offset: 0, format: "uint16x2" };
  return device.createRenderPipeline({
    layout: "auto",
    vertex: {
      module,
      buffers: [
        { arrayStride: 12, attributes: [vector(0)] },
        { arrayStride: 12, attributes: [vector(1)] },
        { arrayStride: 12, stepMode: "instance", attributes: [vector(2)] },
        { arrayStride: 4, stepMode: "instance", attributes: [kinds] },
      ],
    },
    fragment: { module, targets: [{ format: COLOR_FORMAT }] },
    primitive: { cullMode: "back" },
    depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: "greater-equal" },
  });
}

function build(device: GPUDevice, job: Job, stage: Stage): Contender {
  const [instances] = instancesOf(stage);
  const aspect = job.width / job.height;
  const upload = (usage: number, data: ArrayBufferView<ArrayBuffer>): GPUBuffer => {
    const size = data.byteLength;
    const buffer = device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  };
  const attachment = (format: GPUTextureFormat, usage = 0): GPUTexture =>
    device.createTexture({
      size: [job.width, job.height],
      format,
      usage: usage | GPUTextureUsage.RENDER_ATTACHMENT,
    });

  const positions = instances.pack(3, ({ position }) => position);
  const kinds = new Uint16Array(
    instances.pack(2, ({ object }) => [stage.shapeOf[object], stage.surfaceOf[object]]),
  );
  const constants = new Float32Array([
    ...SUN.direction.map((component) => -component),
    SUN.intensity,
    ...BOX_SIZES.flatMap((size) => [...size, 0]),
    ...FINISHES.flatMap((it) => [...it.baseColor, it.metallic, it.roughness, 0, 0, 0]),
  ]);

  const { VERTEX, INDEX, UNIFORM } = GPUBufferUsage;
  const { positions: corners, normals, indices } = instances.shape;
  const vertexBuffers = [corners, normals, positions, kinds].map((data) => upload(VERTEX, data));
  const indexBuffer = upload(INDEX, indices);
  const uniforms = [viewFrom(stage.pose(0).eye, aspect), constants].map((data) =>
    upload(UNIFORM, data)
  );
  const pipeline = createPipeline(device);
  const bindGroup = device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: uniforms.map((buffer, binding) => ({ binding, resource: { buffer } })),
  });

  const target = attachment(COLOR_FORMAT, GPUTextureUsage.COPY_SRC);
  const [r, g, b] = BACKGROUND.map((level) => ((level + 0.055) / 1.055) ** 2.4);
  const passDescriptor: GPURenderPassDescriptor = {
    colorAttachments: [
      { view: target.createView(), loadOp: "clear", clearValue: [r, g, b, 1], storeOp: "store" },
    ],
    depthStencilAttachment: {
      view: attachment(DEPTH_FORMAT).createView(),
      depthLoadOp: "clear",
      depthClearValue: 0,
      depthStoreOp: "discard",
    },
  };

  function frame(seconds: number): void {
    if (stage.allMove) {
      instances.bob(seconds, positions, 1);
      device.queue.writeBuffer(vertexBuffers[2], 0, positions);
    } else {
      device.queue.writeBuffer(uniforms[0], 0, viewFrom(stage.pose(seconds).eye, aspect));
    }
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass(passDescriptor);
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    vertexBuffers.forEach((buffer, slot) => pass.setVertexBuffer(slot, buffer));
    pass.setIndexBuffer(indexBuffer, "uint16");
    pass.drawIndexed(indices.length, job.count);
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  return { device, frame, read: () => readPixels(device, target) };
}

await compete(async (job) => {
  const device = await openDevice();
  return (stage) => build(device, job, stage);
});
