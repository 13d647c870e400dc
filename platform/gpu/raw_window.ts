/** A raw device with a window of Gantry's own. */

import type { Window, WindowOptions } from "../window/types.ts";
import { openWindow } from "../window/window.ts";
import { freeOnDestroy } from "./free_on_destroy.ts";
import { HeldDevice } from "./held_device.ts";
import { GpuPicker } from "./picker.ts";
import type { GpuConfig, PickedGpu } from "./types.ts";
import { type WindowCanvas, windowCanvas } from "./window_canvas.ts";

/** A device, and the window that it draws in. */
export interface RawWindow extends Disposable, Pick<PickedGpu, "device" | "adapter" | "selection"> {
  readonly window: Window;
  readonly canvas: WindowCanvas;
  readonly safeWait: () => boolean;
}

export async function openRawWindow(config: GpuConfig, options: WindowOptions): Promise<RawWindow> {
  let opened: Window | undefined;
  const picked = await new GpuPicker(config, () => opened = openWindow(options)).open()
    .catch((error) => {
      opened?.close();
      throw error;
    });
  const { device, adapter, selection } = picked;
  const window = picked.window!;
  const held = new HeldDevice(picked);
  freeOnDestroy(device);
  return {
    device,
    adapter,
    selection,
    window,
    canvas: windowCanvas(picked.canvas!, window, device.limits.maxTextureDimension2D!),
    safeWait: () => held.waitSafely(),
    [Symbol.dispose]: () => held.close(),
  };
}
