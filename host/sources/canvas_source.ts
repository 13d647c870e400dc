/** Joins a browser's choice of GPU to the WebGPU backend. */

import {
  type BrowserGpu,
  BrowserGpuPicker,
  type CanvasElement,
  CanvasWindow,
  encodePng,
  nextAnimationFrame,
} from "../../platform/browser/mod.ts";
import type { Surface } from "../../rhi/mod.ts";
import { createWebGpuDevice, createWebGpuSurface } from "../../rhi/webgpu/mod.ts";
import type { SelectionReport } from "../../select/mod.ts";
import type { GpuOptions } from "./options.ts";
import { BEST_EFFORT, type Link, type Runtime, type Source } from "./source.ts";

const PAGE_RUNTIME: Runtime = {
  reportsErrorsLate: true,
  log: (line) => console.info("%s", line),
  beforeFrame: nextAnimationFrame,
  encodePng,
};

/** A browser's GPUs as a source of devices that draw on a canvas. */
export function canvasSource(
  options: GpuOptions & { readonly canvas: CanvasElement },
): Source & { readonly screen: CanvasWindow } {
  const { canvas, gpu, allowSoftware, requiredFeatures, requiredLimits } = options;
  const config = { gpu, allowSoftware, requiredFeatures, requiredLimits, ...BEST_EFFORT };
  const picker = new BrowserGpuPicker(config);
  const screen = new CanvasWindow(canvas);
  let selection: SelectionReport;
  let last: BrowserGpu | undefined;

  function link(picked: BrowserGpu): Link {
    selection = picked.selection;
    last = picked;
    const device = createWebGpuDevice(picked.device);
    return {
      device,
      screen,
      change: picked.change,
      createSurface(): Surface {
        const limit = device.limits.maxTextureDimension2D;
        canvas.width = Math.min(screen.size.width, limit);
        canvas.height = Math.min(screen.size.height, limit);
        return createWebGpuSurface(device, canvas);
      },
      destroy: () => picked.device.destroy(),
    };
  }

  return {
    runtime: PAGE_RUNTIME,
    screen,
    get selection(): SelectionReport {
      return selection;
    },
    open: () =>
      picker.open().then(link).catch((error) => {
        screen.close();
        throw error;
      }),
    recover: () => picker.recover().then(link),
    switchTo: (index) => picker.switchTo(index).then(link),
    needsRestart: () => false,
    close(): void {
      last?.device.destroy();
      screen.close();
    },
  };
}
