/** Joins the platform's choice of GPU to the WebGPU backend. */

import { GpuPicker } from "../../platform/gpu/picker.ts";
import type { PickedGpu } from "../../platform/gpu/types.ts";
import { openWindow, type Window } from "../../platform/window/mod.ts";
import { DEFAULT_LIMITS } from "../../rhi/capabilities.ts";
import type { Surface } from "../../rhi/mod.ts";
import { selectedAdapter, type SelectionReport } from "../../select/mod.ts";
import type { GpuOptions } from "../gpu.ts";
import { resolveGpuPreference, withPreferenceSource } from "../gpu_preference.ts";
import { DENO_RUNTIME } from "./deno_runtime.ts";
import { OffscreenSurface } from "./offscreen_surface.ts";
import { BEST_EFFORT, checkedSize, type Link, type Pacer, type Source } from "./source.ts";

/** The machine's GPUs as a source of devices. Nothing is opened yet. */
export function pickedSource(options: GpuOptions): Source {
  const size = checkedSize(options.size);
  const preference = resolveGpuPreference(options.gpu);
  let selection: SelectionReport, window: Window | undefined;
  const opened: Window[] = [];

  // A window that replaces another takes over its size.
  function newWindow(): Window {
    const title = options.title ?? "Opening a GPU";
    opened.push(openWindow({ title, ...window?.size.width ? window.size : size }));
    return opened.at(-1)!;
  }
  // A window can show frames smaller than itself, but an image must have the size asked for.
  const edge = Math.max(
    size.width,
    size.height,
    options.requiredLimits?.maxTextureDimension2D ?? 0,
  );
  const isLargeImage = !options.window && edge > DEFAULT_LIMITS.maxTextureDimension2D;
  const picker = new GpuPicker({
    gpu: preference.gpu,
    allowSoftware: options.allowSoftware,
    allowSwitching: options.allowSwitching,
    present: options.present,
    requiredFeatures: options.requiredFeatures,
    requiredLimits: {
      ...options.requiredLimits,
      ...isLargeImage && { maxTextureDimension2D: edge },
    },
    ...BEST_EFFORT,
  }, options.window ? newWindow : undefined);

  async function link(picking: Promise<PickedGpu<Window>>): Promise<Link> {
    const [picked, backend] = await Promise.all([picking, import("../../rhi/webgpu/mod.ts")]);
    ({ selection, window } = picked);
    window?.setTitle(options.title ?? `Gantry - ${selectedAdapter(selection).name}`);
    const device = backend.createWebGpuDevice(picked.device, {
      timestampPeriod: picked.timestampPeriod,
    });
    return {
      device,
      screen: window,
      window,
      pacer: await pacerOf(window, options.vsync),
      change: picked.change,
      createSurface: (size): Surface =>
        picked.canvas
          ? backend.createWebGpuSurface(device, picked.canvas, { vsync: options.vsync })
          : new OffscreenSurface(device, size),
      destroy: () => picked.device.destroy(),
    };
  }

  return {
    runtime: DENO_RUNTIME,
    get selection(): SelectionReport {
      return selection;
    },
    open: () =>
      link(picker.open()).catch((error) => {
        for (const window of opened) window.close();
        throw withPreferenceSource(error, preference);
      }),
    recover: () => link(picker.recover()),
    abandon: (cause) => link(picker.abandon(cause)),
    // A failed switch may have changed an adapter's verdict.
    switchTo: (index) => link(picker.switchTo(index)).finally(() => selection = picker.selection!),
    needsRestart: (index) => picker.needsRestart(index),
  };
}

async function pacerOf(window: Window | undefined, vsync = true): Promise<Pacer | undefined> {
  if (window?.nativeHandle.system !== "wayland") return undefined;
  const { WaylandPacer } = await import("./wayland_pacer.ts");
  return new WaylandPacer(window.nativeHandle, vsync);
}
