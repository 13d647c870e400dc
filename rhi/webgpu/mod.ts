/**
 * The WebGPU backend, for Deno and for browsers.
 *
 * ```ts
 * import { createWebGpuDevice } from "@gantry/gantry/rhi/webgpu";
 *
 * export async function printLimits(adapter: GPUAdapter): Promise<void> {
 *   await using device = createWebGpuDevice(await adapter.requestDevice());
 *   console.log(device.limits);
 * }
 * ```
 *
 * @module
 */

import { checkFloat } from "../core/check.ts";
import { CheckedDevice } from "../core/checked_device.ts";
import { CheckedSurface } from "../core/checked_surface.ts";
import { nameOf } from "../core/resource.ts";
import type { Labelled } from "../descriptors.ts";
import type { Device, Surface } from "../device.ts";
import { WebGpuBackend } from "./backend.ts";
import { type SurfaceCanvas, WebGpuSurface } from "./surface.ts";

export type { SurfaceCanvas };

/** What WebGPU does not tell about a device. */
export interface WebGpuDeviceOptions {
  /**
   * Nanoseconds in one tick of the GPU's clock. Deno passes on raw ticks, so give Vulkan's
   * `timestampPeriod` here. The default, 1, is right in a browser.
   */
  readonly timestampPeriod?: number;
  /**
   * Blocks until the GPU is idle or lost, and returns true if it is idle. Deno panics if the device
   * is lost during one of its own waits, so this is called first, and instead where that is enough.
   */
  readonly safeWait?: () => boolean;
}

/** How a surface presents. */
export interface WebGpuSurfaceOptions extends Labelled {
  /** Whether frames wait for the display. The default is true. */
  readonly vsync?: boolean;
  /** Whether frames have an `-srgb` format, which encodes linear colours. The default is true. */
  readonly srgb?: boolean;
}

/** Puts the interface on a GPUDevice. That stays the caller's: `close` does not destroy it. */
export function createWebGpuDevice(device: GPUDevice, options: WebGpuDeviceOptions = {}): Device {
  const period = checkFloat(
    "create a device",
    "timestampPeriod",
    options.timestampPeriod ?? 1,
    1e-6,
  );
  return new CheckedDevice(new WebGpuBackend(device, period, options.safeWait));
}

/**
 * Creates a surface on a window or canvas, which stays the caller's and must outlive it. For a
 * native window handle, pass a `Deno.UnsafeWindowSurface` made from it.
 */
export function createWebGpuSurface(
  device: Device,
  canvas: SurfaceCanvas,
  options: WebGpuSurfaceOptions = {},
): Surface {
  const { label = "", vsync = true, srgb = true } = options;
  const { life, backend } = CheckedDevice.internals(device, WebGpuBackend);
  const open = (): WebGpuSurface =>
    new WebGpuSurface(backend, canvas, nameOf("surface", label), vsync, srgb);
  return new CheckedSurface(life, label, canvas.width, canvas.height, open);
}
