/** The cards as wgpu offers them. Lavapipe draws for each. */

import { type Call, log, setting, wrap } from "./process.ts";
import type { Card } from "./setting.ts";

/** Windows fills these in. */
export const hooks = {
  isWithheld: (_card: Card): boolean => false,
  onDevice(_card: Card, _adapter: GPUAdapter, _device: GPUDevice): void {},
};

const API = setting.os === "darwin" ? "metal" : "dx12";
const FXC_MESSAGE = "Internal error in ShaderStages(FRAGMENT) shader: FXC D3DCompile error: " +
  "shader(9,5): warning X3570: gradient instruction used in a loop\n" +
  "shader(8,5): error X3511: unable to unroll loop\n";

/** wgpu sorts by class, and keeps the system's order within one. */
function cardFor(options: GPURequestAdapterOptions): Card | undefined {
  const cards = setting.cards.filter((card) => !card.noD3d12 && !hooks.isWithheld(card));
  if (options.forceFallbackAdapter) return cards.find((card) => card.class === "cpu");
  if (!options.powerPreference) return cards[0];
  const order = options.powerPreference === "low-power"
    ? ["integrated", "discrete", "cpu"]
    : ["discrete", "integrated", "cpu"];
  return cards.toSorted((a, b) => order.indexOf(a.class) - order.indexOf(b.class))[0];
}

wrap(GPU.prototype, "requestAdapter", (request) => async (options = {}) => {
  const apis = Deno.env.get("DENO_WEBGPU_BACKEND")!;
  if (apis === "opengl") return null;
  Deno.env.set("DENO_WEBGPU_BACKEND", "vulkan");
  const pending = request(apis === API ? {} : options);
  Deno.env.set("DENO_WEBGPU_BACKEND", apis);
  const adapter: GPUAdapter | null = await pending;
  if (!adapter || !apis.includes(API)) return adapter;

  log("request");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, setting.requestMs ?? 0);
  const card = cardFor(options);
  if (!card) return null;
  const info = {
    vendor: String(card.vendorId ?? 0),
    device: String(card.deviceId ?? 0),
    description: card.name,
    isFallbackAdapter: card.class === "cpu",
  };
  Object.defineProperty(adapter, "info", { value: info });
  wrap(adapter, "requestDevice", (open) => async (needs) => {
    const device = await open(needs);
    hooks.onDevice(card, adapter, device);
    return card.refusesShaders ? refuseShaders(device) : device;
  });
  return adapter;
});

/** As Deno reports FXC: an invalid pipeline, and an internal error that has no text. */
function refuseShaders(device: GPUDevice): GPUDevice {
  const scopes: { filter: string; error?: GPUError }[] = [];
  wrap(device, "pushErrorScope", (push) => (filter) => {
    scopes.push({ filter });
    push(filter);
  });
  wrap(device, "popErrorScope", (pop) => () => {
    const { error } = scopes.pop()!;
    const real = pop();
    return error ? Promise.resolve(error) : real;
  });
  wrap(device, "createRenderPipeline", (create: Call) => (descriptor) => {
    device.pushErrorScope("validation");
    const invalid = create({ ...descriptor, vertex: { ...descriptor.vertex, entryPoint: "none" } });
    device.popErrorScope();
    const scope = scopes.findLast(({ filter }) => filter === "internal");
    if (scope) scope.error ??= Reflect.construct(GPUInternalError, []);
    return invalid;
  });
  device.createRenderPipelineAsync = () => Promise.reject(new Error(FXC_MESSAGE));
  return device;
}
