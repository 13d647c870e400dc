import { openWindow } from "../../../platform/window/mod.ts";
import { type Device, type Rgba, RhiError, type Surface } from "../../../rhi/mod.ts";
import { createWebGpuSurface, type WebGpuSurfaceOptions } from "../../../rhi/webgpu/mod.ts";

/** Opens a window, and makes a surface from nothing but its native handle. */
export function openSurface(device: Device, title: string, options?: WebGpuSurfaceOptions) {
  const window = openWindow({ title, width: 64, height: 48 });
  const canvas = new Deno.UnsafeWindowSurface({ ...window.nativeHandle, ...window.size });
  return {
    window,
    canvas,
    surface: createWebGpuSurface(device, canvas, { label: title, ...options }),
  };
}

export function drawFrame(device: Device, surface: Surface, clear: Rgba) {
  const view = surface.acquire();
  device.submit((encoder) => encoder.renderPass({ colors: [{ view, clear }] }, () => {}));
  surface.present();
}

/** "ok", or the code that the call failed with. */
export async function outcome(call: () => unknown) {
  try {
    await call();
    return "ok";
  } catch (error) {
    if (error instanceof RhiError) return error.code;
    throw error;
  }
}
