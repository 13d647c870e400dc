/**
 * The peer: plain Deno, with no Gantry in it. It opens a 1600x900 SDL window, takes whichever
 * adapter it is given, presents the `triangles` scene once and exits. X11 only.
 */

import code from "./bare.wgsl" with { type: "text" };

const WIDTH = 1600;
const HEIGHT = 900;
const sdl = Deno.dlopen("libSDL2-2.0.so.0", {
  SDL_VideoInit: { parameters: ["buffer"], result: "i32" },
  SDL_GetVersion: { parameters: ["buffer"], result: "void" },
  SDL_CreateWindow: {
    parameters: ["buffer", "i32", "i32", "i32", "i32", "u32"],
    result: "pointer",
  },
  SDL_GetWindowWMInfo: { parameters: ["pointer", "buffer"], result: "i32" },
}).symbols;
const text = (value: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(`${value}\0`);
const SDL_WINDOW_RESIZABLE = 0x20;

if (sdl.SDL_VideoInit(text("x11")) !== 0) throw new Error("SDL found no X11 display");
const window = sdl.SDL_CreateWindow(text("Bare"), 0, 0, WIDTH, HEIGHT, SDL_WINDOW_RESIZABLE);
// SDL_SysWMinfo: the version and subsystem in one word, then Display * and Window.
const info = new BigUint64Array(9);
sdl.SDL_GetVersion(info);
sdl.SDL_GetWindowWMInfo(window, info);

const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
if (!adapter) throw new Error("There is no adapter");
const device = await adapter.requestDevice();
const surface = new Deno.UnsafeWindowSurface({
  system: "x11",
  displayHandle: Deno.UnsafePointer.create(info[1]),
  windowHandle: Deno.UnsafePointer.create(info[2]),
  width: WIDTH,
  height: HEIGHT,
});
const context = surface.getContext("webgpu") as GPUCanvasContext;
const format = "bgra8unorm";
context.configure({ device, format });

function buffer(data: ArrayBufferView<ArrayBuffer>, usage: number): GPUBuffer {
  const size = data.byteLength;
  const created = device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(created, 0, data);
  return created;
}

const GOLD = [0.851, 0.651, 0.129];
const vertices = new Float32Array([
  [-0.6, -0.5, -2, 1, 0, 0],
  [0.6, -0.5, -2, 0, 1, 0],
  [0, 0.6, -2, 0, 0, 1],
  [-2.4, -2, -5, ...GOLD],
  [2.4, -2, -5, ...GOLD],
  [0, 2.4, -5, ...GOLD],
].flat());

const module = device.createShaderModule({ code });
const attributes = [0, 1].map((shaderLocation): GPUVertexAttribute => (
  { shaderLocation, offset: shaderLocation * 12, format: "float32x3" }
));
const pipeline = device.createRenderPipeline({
  layout: "auto",
  vertex: { module, buffers: [{ arrayStride: 24, attributes }] },
  fragment: { module, targets: [{ format }] },
  depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: "greater-equal" },
});
const depth = device.createTexture({
  size: [WIDTH, HEIGHT],
  format: "depth32float",
  usage: GPUTextureUsage.RENDER_ATTACHMENT,
});

const encoder = device.createCommandEncoder();
const pass = encoder.beginRenderPass({
  colorAttachments: [{
    view: context.getCurrentTexture().createView(),
    clearValue: [0.051, 0.09, 0.141, 1],
    loadOp: "clear",
    storeOp: "store",
  }],
  depthStencilAttachment: {
    view: depth.createView(),
    depthClearValue: 0,
    depthLoadOp: "clear",
    depthStoreOp: "discard",
  },
});
pass.setPipeline(pipeline);
pass.setVertexBuffer(0, buffer(vertices, GPUBufferUsage.VERTEX));
pass.setIndexBuffer(buffer(new Uint16Array([0, 1, 2, 3, 4, 5]), GPUBufferUsage.INDEX), "uint16");
pass.drawIndexed(6);
pass.end();
device.queue.submit([encoder.finish()]);
surface.present();
Deno.exit();
