import type { Device } from "../../rhi/mod.ts";
import { createWebGpuDevice } from "../../rhi/webgpu/mod.ts";

const OPTIONAL_FEATURES: GPUFeatureName[] = [
  "timestamp-query",
  "texture-compression-bc",
  "indirect-first-instance",
  "float32-filterable",
  "depth32float-stencil8",
  "rg11b10ufloat-renderable",
  "shader-f16",
];

/** Opens the runtime's default adapter with the optional features that it has. */
export async function openTestGpu(): Promise<GPUDevice> {
  const adapter = await navigator.gpu.requestAdapter();
  if (adapter === null) {
    throw new Error("No WebGPU adapter; install a Vulkan driver such as lavapipe");
  }
  const requiredFeatures = OPTIONAL_FEATURES.filter((feature) => adapter.features.has(feature));
  return await adapter.requestDevice({ requiredFeatures });
}

/** Opens a WebGPU-backed device in this process. */
export async function openTestDevice(): Promise<Device> {
  return createWebGpuDevice(await openTestGpu());
}
