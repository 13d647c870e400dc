/**
 * Making a window surface let go of its device. Deno never frees a surface, and `unconfigure` tells
 * wgpu nothing, so a device's first block of memory would stay for good. But when a surface is
 * configured with a frame acquired, wgpu drops its device and then refuses, with no driver call.
 */

import type { Window, WindowSize } from "../window/types.ts";
import { reopenWindow } from "../window/window.ts";
import { hasFrameAcquired } from "./acquired_frames.ts";

/**
 * Detaches a surface that is still configured, or has a frame acquired. `device` is a working one on
 * the same adapter. A surface whose device was lost between two frames cannot be detached.
 */
export function detach(surface: Deno.UnsafeWindowSurface, device: GPUDevice): void {
  withContext(surface, device, (context) => {
    if (!hasFrameAcquired(surface)) context.getCurrentTexture();
    configure(context, device);
  });
}

/**
 * Gives a surface a new swapchain and detaches it, which waits until the GPU is idle or lost. The
 * surface has never had another device. False unless it is sure that the GPU is idle.
 */
export function resetSurface(surface: Deno.UnsafeWindowSurface, device: GPUDevice): boolean {
  return withContext(surface, device, (context) => {
    context.unconfigure();
    if (hasFrameAcquired(surface)) configure(context, device);
    configure(context, device);
    context.getCurrentTexture();
    configure(context, device);
  });
}

/**
 * Only on DX12: drops the swapchain of a lost device, as wgpu does when it has failed to resize one.
 * `helper` is any working DX12 device. On Vulkan this would give one device's objects to another.
 */
export function dropLostSwapchain(surface: Deno.UnsafeWindowSurface, helper: GPUDevice): void {
  withContext(surface, helper, (context) => {
    if (hasFrameAcquired(surface)) configure(context, helper);
    configure(context, helper);
  });
}

/**
 * Closes a window as far as its holder can tell, and leaves its surface with no device and a swapchain
 * of `size`. Gives the hidden window, to close or to use again; undefined if it was closed.
 */
export function vacateWindow(
  window: Window,
  surface: Deno.UnsafeWindowSurface,
  device: GPUDevice,
  size: WindowSize,
): Window | undefined {
  (surface.getContext("webgpu") as GPUCanvasContext).unconfigure();
  const hidden = reopenWindow(window, { title: "", ...size, hidden: true });
  if (!hidden) return undefined;
  surface.width = hidden.size.width || 1;
  surface.height = hidden.size.height || 1;
  resetSurface(surface, device);
  return hidden;
}

function configure(context: GPUCanvasContext, device: GPUDevice): void {
  context.configure({ device, format: "bgra8unorm" });
}

/** Runs steps whose errors are expected, and leaves the context unconfigured. False if one threw. */
function withContext(
  surface: Deno.UnsafeWindowSurface,
  device: GPUDevice,
  steps: (context: GPUCanvasContext) => void,
): boolean {
  const context = surface.getContext("webgpu") as GPUCanvasContext;
  device.pushErrorScope("validation");
  try {
    steps(context);
    return true;
  } catch {
    return false; // The device is lost, or the system gives this window no frame.
  } finally {
    context.unconfigure();
    device.popErrorScope();
  }
}
