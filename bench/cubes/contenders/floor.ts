/** WebGPU by hand, for this scene alone: one draw, and 12 bytes for an object that moves. */
import {
  BOX_SIZES,
  FINISHES,
  FOV_Y,
  materialOf,
  meshOf,
  SUN,
} from "../../../host/scenes/cubes_layout.ts";
import code from "./floor.wgsl" with { type: "text" };
import { compete } from "./harness.ts";
import { Instances } from "./instances.ts";
import { BACKGROUND, gridFor } from "./layout.ts";
import { openDevice, readPixels } from "./webgpu.ts";

const COLOR_FORMAT = "rgba8unorm-srgb", DEPTH_FORMAT = "depth32float";
const NEAR = 0.1;

/** A unit box: a position and a normal for each of 24 corners. */
function box(): { vertices: Float32Array<ArrayBuffer>; indices: Uint16Array<ArrayBuffer> } {
  const vertices = new Float32Array(24 * 6), indices = new Uint16Array(36);
  for (let face = 0; face < 6; face++) {
    const axis = face >> 1, sign = face & 1 ? -1 : 1;
    for (let corner = 0; corner < 4; corner++) {
      const at = (face * 4 + corner) * 6;
      vertices[at + axis] = sign / 2;
      vertices[at + (axis + 1) % 3] = sign * ((corner & 1) - 0.5);
      vertices[at + (axis + 2) % 3] = (corner >> 1) - 0.5;
      vertices[at + 3 + axis] = sign;
    }
    indices.set([0, 1, 2, 2, 1, 3].map((corner) => face * 4 + corner), face * 6);
  }
  return { vertices, indices };
}

/** The shader's `View`, for a camera that looks at the origin, with infinite reversed depth. */
function viewFrom([x, y, z]: readonly number[], aspect: number): Float32Array<ArrayBuffer> {
  const distance = Math.hypot(x, y, z), level = Math.hypot(x, z), zoom = 1 / Math.tan(FOV_Y / 2);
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
  const vector = (shaderLocation: number, offset = 0): GPUVertexAttribute => (
    { shaderLocation, offset, format: "float32x3" }
  );
  const kinds: GPUVertexAttribute = { shaderLocation: 3, offset: 0, format: "uint16x2" };
  return device.createRenderPipeline({
    layout: "auto",
    vertex: {
      module,
      buffers: [
        { arrayStride: 24, attributes: [vector(0), vector(1, 12)] },
        { arrayStride: 12, stepMode: "instance", attributes: [vector(2)] },
        { arrayStride: 4, stepMode: "instance", attributes: [kinds] },
      ],
    },
    fragment: { module, targets: [{ format: COLOR_FORMAT }] },
    primitive: { cullMode: "back" },
    depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: "greater-equal" },
  });
}

await compete(async (job) => {
  const device = await openDevice();
  const grid = gridFor(job), instances = new Instances(grid), aspect = job.width / job.height;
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
    instances.pack(2, ({ index }) => [meshOf(index), materialOf(index)]),
  );
  const constants = new Float32Array([
    ...SUN.direction.map((component) => -component),
    SUN.intensity,
    ...BOX_SIZES.flatMap((size) => [...size, 0]),
    ...FINISHES.flatMap((
      finish,
    ) => [...finish.baseColor, finish.metallic, finish.roughness, 0, 0, 0]),
  ]);

  const { VERTEX, INDEX, UNIFORM } = GPUBufferUsage;
  const { vertices, indices } = box();
  const vertexBuffers = [vertices, positions, kinds].map((data) => upload(VERTEX, data));
  const indexBuffer = upload(INDEX, indices);
  const uniforms = [viewFrom(grid.eye(0), aspect), constants].map((data) => upload(UNIFORM, data));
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
    if (job.activity === "moving") {
      instances.bob(seconds, positions, 1);
      device.queue.writeBuffer(vertexBuffers[1], 0, positions);
    } else {
      device.queue.writeBuffer(uniforms[0], 0, viewFrom(grid.eye(seconds), aspect));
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
});
