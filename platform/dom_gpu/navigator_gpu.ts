/** A `navigator.gpu` that leads to one open device, so that a library gets the GPU that was chosen. */

import type { GpuConfig } from "../gpu/types.ts";

/** The standard's features. wgpu's own are left out, since no page could ask for them. */
const FEATURES = [
  ...["depth-clip-control", "depth32float-stencil8", "indirect-first-instance", "shader-f16"],
  ...["texture-compression-bc", "texture-compression-bc-sliced-3d", "texture-compression-etc2"],
  ...["texture-compression-astc", "texture-compression-astc-sliced-3d", "timestamp-query"],
  ...["rg11b10ufloat-renderable", "bgra8unorm-storage", "float32-filterable", "float32-blendable"],
  ...["clip-distances", "dual-source-blending"],
] as GPUFeatureName[];

/** The device opens before any library can ask for features or limits, so it gets all of them. */
export function withEverything<Config extends GpuConfig>(config: Config): Config {
  return {
    ...config,
    optionalFeatures: [...new Set([...FEATURES, ...config.optionalFeatures ?? []])],
    optionalLimits: Object.getOwnPropertyNames(GPUSupportedLimits.prototype)
      .filter((name) => name.startsWith("max")),
  };
}

/** After disposal the device's loss is not reported, just as a page that closes never sees one. */
export class NavigatorGpu implements Disposable {
  readonly wgslLanguageFeatures = new Set<string>();
  readonly #adapter: object;
  #isLost = false;
  #isClosed = false;

  constructor(device: GPUDevice, { info }: GPUAdapter) {
    const { features, limits } = device;
    const requestDevice = (descriptor: GPUDeviceDescriptor = {}): Promise<GPUDevice> =>
      Promise.try(() => checkRequest(device, descriptor)).then(() => device);
    this.#adapter = { info, features, limits, requestDevice };
    const { promise, resolve } = Promise.withResolvers<GPUDeviceLostInfo>();
    device.lost.then((why) => {
      this.#isLost = true;
      if (!this.#isClosed) resolve(why);
    });
    Object.defineProperty(device, "lost", { value: promise, configurable: true });
  }

  requestAdapter(): Promise<object | null> {
    return Promise.resolve(this.#isLost ? null : this.#adapter);
  }

  getPreferredCanvasFormat(): GPUTextureFormat {
    return "bgra8unorm";
  }

  [Symbol.dispose](): void {
    this.#isClosed = true;
  }
}

function checkRequest({ features, limits }: GPUDevice, request: GPUDeviceDescriptor): void {
  for (const name of request.requiredFeatures ?? []) {
    if (features.has(name)) continue;
    throw new TypeError(
      `The chosen GPU lacks the feature ${name}. Name it in openDevice's requiredFeatures to ` +
        "choose one that has it.",
    );
  }
  for (const [name, wanted] of Object.entries(request.requiredLimits ?? {})) {
    const limit = Reflect.get(limits, name);
    if (wanted === undefined) continue;
    const isBeyond = name.startsWith("min") ? wanted < limit : wanted > limit;
    if (!isBeyond) continue;
    const message =
      `The chosen GPU's ${name} is ${limit}, not ${wanted}. Name it in openDevice's ` +
      "requiredLimits to choose one that reaches it.";
    throw new DOMException(message, "OperationError");
  }
}
