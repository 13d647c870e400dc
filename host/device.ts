/**
 * Just the device: the right GPU, the reason for it and a window to draw in, for your own WebGPU
 * code or a library such as three.js. It loads none of Gantry's renderer.
 *
 * ```ts
 * import { openDevice } from "@gantry/gantry/device";
 *
 * export async function compute(): Promise<void> {
 *   using gpu = await openDevice({ gpu: "high-performance", requiredFeatures: ["shader-f16"] });
 *   console.log(gpu.selection.reason, gpu.device.limits.maxBufferSize);
 * }
 * ```
 *
 * @module
 */

import { PlatformError } from "../platform/error.ts";
import { freeOnDestroy } from "../platform/gpu/free_on_destroy.ts";
import { noteWaits } from "../platform/gpu/old_devices.ts";
import { GpuPicker } from "../platform/gpu/picker.ts";
import { openRawWindow } from "../platform/gpu/raw_window.ts";
import type { GpuConfig, SurfaceTarget } from "../platform/gpu/types.ts";
import { type WindowCanvas, windowCanvas } from "../platform/gpu/window_canvas.ts";
import type { Window, WindowOptions } from "../platform/window/mod.ts";
import type { SelectionReport } from "../select/mod.ts";
import { resolveGpuPreference, withPreferenceSource } from "./gpu_preference.ts";
import { polledInput } from "./input/polled.ts";
import type { Input } from "./input/types.ts";

export { PlatformError };
export { SelectionError, type SelectionReport } from "../select/mod.ts";
export type * from "./input/types.ts";
export type { GpuConfig, SurfaceTarget, Window, WindowCanvas, WindowOptions };

/** Which GPU to open. Without `gpu`, `GANTRY_GPU` decides, then the stored choice, then `auto`. */
export interface DeviceOptions extends GpuConfig {
  /** Open a window, by default "Gantry" at 1600x900. Without it or `target`, there is none. */
  readonly window?: boolean | Partial<WindowOptions>;
  /** Draw into a native window that the caller owns. Its `size` is read again for each frame. */
  readonly target?: SurfaceTarget;
  /**
   * With `window`: supplies the globals of a page, so that WebGPU code for a browser runs as it is.
   * Gantry then polls the window and presents by itself. Default false.
   */
  readonly dom?: boolean;
}

/** An open device. Disposal destroys it, and closes the window that was opened for it. */
export interface OpenDevice extends Disposable {
  /** The device, with the features and limits that were asked for. */
  readonly device: GPUDevice;
  /** The adapter that it came from. */
  readonly adapter: GPUAdapter;
  /** The decision, with every adapter's verdict. */
  readonly selection: SelectionReport;
  /** The window, if one was asked for. Call its `poll()` once a frame. */
  readonly window?: Window;
  /** The window's input. Each `poll()` brings it up to date. */
  readonly input?: Input;
  /** The canvas of the window or target. */
  readonly canvas?: WindowCanvas;
  /**
   * With `window`: blocks until the GPU is idle or lost, and returns true if it is sure to be idle.
   * Deno panics if the device is lost while `mapAsync` or `onSubmittedWorkDone` waits, so call this
   * just before them, or give it to `createWebGpuDevice`.
   */
  readonly safeWait?: () => boolean;
}

/** An open device with its window. */
export interface OpenWindowDevice extends OpenDevice {
  /** The window. Call its `poll()` once a frame. */
  readonly window: Window;
  /** The window's input. Each `poll()` brings it up to date. */
  readonly input: Input;
  /** The window's canvas. */
  readonly canvas: WindowCanvas;
}

/** An open device whose window is a page. */
export interface OpenDomDevice extends OpenWindowDevice {
  /** Resolves when the window has been closed, and its frames have ended. */
  readonly closed: Promise<void>;
}

/**
 * Opens a window that browser code takes for a page with one canvas. `navigator.gpu` leads to the
 * device, which has all of its adapter's standard features and limits.
 *
 * @throws {SelectionError} if no adapter qualifies, with the report, or if the options are wrong.
 * @throws {PlatformError} if the window cannot be opened, or there is a `document` already.
 */
export function openDevice(
  options: DeviceOptions & { readonly window: true | Partial<WindowOptions>; readonly dom: true },
): Promise<OpenDomDevice>;
/**
 * Opens a window and a device on the best GPU that can draw in it.
 *
 * @throws {SelectionError} if no adapter qualifies, with the report, or if the options are wrong.
 * @throws {PlatformError} if the window cannot be opened.
 */
export function openDevice(
  options: DeviceOptions & { readonly window: true | Partial<WindowOptions> },
): Promise<OpenWindowDevice>;
/**
 * Opens a device on the best GPU that works.
 *
 * @throws {SelectionError} if no adapter qualifies, with the report, or if the options are wrong.
 */
export function openDevice(options?: DeviceOptions): Promise<OpenDevice>;
export async function openDevice(options: DeviceOptions = {}): Promise<OpenDevice> {
  const { window, target, dom, ...rest } = options;
  const preference = resolveGpuPreference(options.gpu);
  const config = { ...rest, gpu: preference.gpu };
  if (dom && (target || !window)) {
    const message = "Cannot open a device with dom: give window too, and no target.";
    throw new PlatformError("invalid-argument", message);
  }
  try {
    if (target || !window) return await openOn(target, config);
    const windowOptions = { title: "Gantry", width: 1600, height: 900, ...Object(window) };
    if (dom) return await (await import("./dom/mod.ts")).openPage(config, windowOptions);
    const opened = await openRawWindow(config, windowOptions);
    return { ...opened, input: polledInput(opened.window) };
  } catch (error) {
    throw withPreferenceSource(error, preference);
  }
}

async function openOn(target: SurfaceTarget | undefined, config: GpuConfig): Promise<OpenDevice> {
  const { device, adapter, selection, canvas } = await new GpuPicker(config, target).open();
  noteWaits(device);
  freeOnDestroy(device);
  return {
    device,
    adapter,
    selection,
    canvas: canvas && target && windowCanvas(canvas, target, device.limits.maxTextureDimension2D!),
    [Symbol.dispose]: () => device.destroy(),
  };
}
