/** Runs one test on both backends, and builds what many tests need. */

import {
  type Device,
  type RenderPass,
  type RenderPipelineDescriptor,
  type Rgba,
  RhiError,
  type RhiErrorCode,
  type TextureDescriptor,
  type TextureHandle,
} from "../../rhi/mod.ts";
import { createNullDevice } from "../../rhi/null/mod.ts";
import { createWebGpuDevice } from "../../rhi/webgpu/mod.ts";
import { assert } from "../support/assert.ts";
import { openTestGpu } from "../support/gpu.ts";
import { systemTest } from "../support/needs.ts";
import paintCode from "./shaders/paint.wgsl" with { type: "text" };

let gpu: Promise<GPUDevice> | undefined;

/** A fresh Device on the file's one GPUDevice, which is slow to open. */
export async function openSharedDevice(): Promise<Device> {
  return createWebGpuDevice(await (gpu ??= openTestGpu()));
}

/** `runsShaders` is true on WebGPU. Closing the device throws any error that the backend raised. */
export function contractTest(
  name: string,
  body: (device: Device, runsShaders: boolean) => void | Promise<void>,
) {
  Deno.test(`null: ${name}`, async () => {
    await using device = createNullDevice();
    await body(device, false);
  });
  systemTest(`webgpu: ${name}`, async () => {
    await using device = await openSharedDevice();
    await body(device, true);
  });
}

function hasCode(code: RhiErrorCode, mentions: string[]) {
  return (error: unknown) => {
    assert.ok(error instanceof RhiError, String(error));
    assert.equal(error.code, code, error.message);
    for (const text of mentions) {
      assert.ok(error.message.includes(text), `"${error.message}" lacks ${text}`);
    }
    return true;
  };
}

export function assertRefused(code: RhiErrorCode, call: () => unknown, ...mentions: string[]) {
  assert.throws(call, hasCode(code, mentions));
}

export function assertRejected(
  code: RhiErrorCode,
  promise: Promise<unknown>,
  ...mentions: string[]
) {
  return assert.rejects(promise, hasCode(code, mentions));
}

export function ramp(length: number, first = 1) {
  return Uint8Array.from({ length }, (_, index) => first + index);
}

const SIZE = 4;
export const BLACK: Rgba = [0, 0, 0, 1];

export function createTarget(device: Device, overrides: Partial<TextureDescriptor> = {}) {
  const texture = device.createTexture({
    width: SIZE,
    height: SIZE,
    format: "rgba8unorm",
    usage: ["attachment", "copy-src"],
    ...overrides,
  });
  return { texture, view: device.createTextureView(texture) };
}

const LETTERS: Record<string, string> = {
  "0,0,0": ".",
  "255,0,0": "R",
  "0,255,0": "G",
  "0,0,255": "B",
  "255,255,0": "Y",
};

/** The texture as rows of letters, such as "RR.. RR.. .... ....". */
export async function picture(device: Device, texture: TextureHandle) {
  const bytes = await device.readTexture(texture);
  const letter = (at: number) => LETTERS[bytes.subarray(at * 4, at * 4 + 3).join()] ?? "?";
  return Array.from({ length: SIZE * SIZE }, (_, at) => letter(at)).join("").match(/..../g)!.join(
    " ",
  );
}

/** Rectangles in the colours red, green, blue and half-clear white, chosen by dynamic offset. */
export function createPainter(device: Device) {
  const shader = device.createShader({ label: "paint", source: { kind: "wgsl", code: paintCode } });
  const layout = device.createBindGroupLayout({
    label: "paint",
    entries: [{ binding: 0, kind: "uniform", stages: ["vertex", "fragment"], dynamicOffset: true }],
  });
  const paints = device.createBuffer({ label: "paints", usage: ["uniform"], size: 3 * 256 + 32 });
  // Each paint is a colour, then a depth.
  [[1, 0, 0, 1, 0.25], [0, 1, 0, 1, 0.5], [0, 0, 1, 1, 0.75], [1, 1, 1, 0.5, 0]].forEach(
    (paint, index) => {
      device.writeBuffer(paints, index * 256, new Float32Array(paint));
    },
  );
  const group = device.createBindGroup({
    label: "paint",
    layout,
    entries: [{ binding: 0, buffer: paints, size: 32 }],
  });
  // A unit square in two counter-clockwise triangles, and rectangles in pixels to stretch it over.
  const corners = device.createBuffer({
    label: "corners",
    usage: ["vertex"],
    data: new Float32Array([0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 1, 0]),
  });
  const areas = device.createBuffer({
    label: "areas",
    usage: ["vertex"],
    data: new Float32Array([[0, 0, 4, 4], [0, 0, 2, 2], [2, 2, 2, 2], [0, 0, 1.5, 4]].flat()),
  });
  const createPipeline = (overrides: Partial<RenderPipelineDescriptor> = {}) =>
    device.createRenderPipeline({
      label: "paint",
      shader,
      layouts: [layout],
      vertexBuffers: [
        { stride: 8, attributes: [{ location: 0, offset: 0, format: "float32x2" }] },
        {
          stride: 16,
          step: "instance",
          attributes: [{ location: 1, offset: 0, format: "float32x4" }],
        },
      ],
      colors: [{ format: "rgba8unorm" }],
      ...overrides,
    });
  const bind = (
    pass: Pick<RenderPass, "setBindGroup" | "setVertexBuffer">,
    paint: number,
    area = 0,
  ) => {
    pass.setBindGroup(0, group, [paint * 256]);
    pass.setVertexBuffer(0, corners);
    pass.setVertexBuffer(1, areas, area * 16);
  };
  return { shader, layout, group, paints, corners, areas, createPipeline, bind };
}

export const PAINT = { red: 0, green: 1, blue: 2, glass: 3 };
export const AREA = { all: 0, topLeft: 1, bottomRight: 2, oneAndAHalfColumns: 3 };
