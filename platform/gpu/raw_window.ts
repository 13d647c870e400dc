/** A raw device with a window of Gantry's own. Disposal keeps both for the next such request. */

import { collectGarbage } from "../collect_garbage.ts";
import type { Window, WindowOptions } from "../window/types.ts";
import { openWindow, reopenWindow } from "../window/window.ts";
import { closeErrorScopes, DeviceLoan } from "./device_loan.ts";
import { HeldDevice } from "./held_device.ts";
import { GpuPicker } from "./picker.ts";
import { Spares } from "./spares.ts";
import type { GpuConfig, PickedGpu } from "./types.ts";
import { type WindowCanvas, windowCanvas } from "./window_canvas.ts";

/** What goes from one holder to the next. */
interface Parts {
  readonly picked: PickedGpu<Window>;
  readonly held: HeldDevice;
  readonly window: Window;
}

/** A device, and the window that it draws in. */
export interface RawWindow extends Disposable, Pick<PickedGpu, "device" | "adapter" | "selection"> {
  readonly window: Window;
  readonly canvas: WindowCanvas;
  readonly safeWait: () => boolean;
}

const spares = new Spares<Parts>(({ held, window }) => held.close(window));

export async function openRawWindow(config: GpuConfig, options: WindowOptions): Promise<RawWindow> {
  // Of a window's options, only this one cannot be changed later.
  const key = JSON.stringify([config, options.resizable ?? true]);
  const parts = await reopen(key, options) ?? await openAfresh(config, options);
  const { picked: { device, adapter, selection }, held, window } = parts;
  const surface = held.canvas!;
  const context = surface.getContext("webgpu") as GPUCanvasContext;
  // The canvas replaces some of the context's methods.
  const methods = { ...context };
  const loan = new DeviceLoan(device);
  let isOpen = true;
  return {
    device,
    adapter,
    selection,
    window,
    canvas: windowCanvas(surface, window, device.limits.maxTextureDimension2D!),
    safeWait: () => isOpen && held.waitSafely(),
    [Symbol.dispose](): void {
      if (!isOpen) return;
      isOpen = false;
      loan.end();
      context.unconfigure();
      Object.assign(context, methods);
      const hidden = held.vacate(window, { width: 1, height: 1 });
      if (hidden) spares.keep(key, { ...parts, window: hidden });
      else held.close(window);
    },
  };
}

async function openAfresh(config: GpuConfig, options: WindowOptions): Promise<Parts> {
  let window: Window | undefined;
  try {
    const picked = await new GpuPicker(config, () => window = openWindow(options)).open();
    return { picked, held: new HeldDevice(picked), window: picked.window! };
  } catch (error) {
    window?.close();
    throw error;
  }
}

/** Undefined if there is no spare, or its device has been lost or destroyed. */
async function reopen(key: string, options: WindowOptions): Promise<Parts | undefined> {
  const spare = spares.take(key);
  if (!spare) return undefined;
  const { held } = spare;
  if (!await held.works()) return void held.close(spare.window);
  try {
    // This refuses a wrong size while the window can still be kept.
    spare.window.setSize(options.width, options.height);
  } catch (error) {
    spares.keep(key, spare);
    throw error;
  }
  await closeErrorScopes(held.device);
  // Only a garbage collection frees what its last user made.
  collectGarbage();
  const window = reopenWindow(spare.window, options)!;
  const longest = held.device.limits.maxTextureDimension2D!;
  held.canvas!.width = Math.min(window.size.width || 1, longest);
  held.canvas!.height = Math.min(window.size.height || 1, longest);
  return { ...spare, window };
}
