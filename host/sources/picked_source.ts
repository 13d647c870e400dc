/** Joins the platform's choice of GPU to the WebGPU backend. */

import { HeldDevice } from "../../platform/gpu/held_device.ts";
import { freeOldDevices } from "../../platform/gpu/old_devices.ts";
import { GpuPicker } from "../../platform/gpu/picker.ts";
import type { GpuConfig, PickedGpu, RecoverOptions } from "../../platform/gpu/types.ts";
import { openWindow, type Window } from "../../platform/window/mod.ts";
import { WindowWatch } from "../../platform/window/watch.ts";
import { DEFAULT_LIMITS } from "../../rhi/capabilities.ts";
import type { Surface } from "../../rhi/mod.ts";
import { selectedAdapter, type SelectionReport } from "../../select/mod.ts";
import { resolveGpuPreference, withPreferenceSource } from "../gpu_preference.ts";
import { DENO_RUNTIME } from "./deno_runtime.ts";
import { OffscreenSurface } from "./offscreen_surface.ts";
import type { GpuOptions } from "./options.ts";
import type { Pacer } from "./pacer.ts";
import { BEST_EFFORT, checkedSize, type Link, type Source } from "./source.ts";

/** The machine's GPUs as a source of devices. Nothing is opened yet. */
export function pickedSource(options: GpuOptions): Source {
  return new PickedSource(options);
}

class PickedSource implements Source {
  readonly runtime = DENO_RUNTIME;
  selection!: SelectionReport;
  readonly #options: GpuOptions;
  readonly #preference: ReturnType<typeof resolveGpuPreference>;
  readonly #picker: GpuPicker<Window>;
  #held: HeldDevice | undefined;
  /** The windows that the picker has asked for, and has not yet handed over. */
  #opened: Window[] = [];

  constructor(options: GpuOptions) {
    this.#options = options;
    this.#preference = resolveGpuPreference(options.gpu);
    const config = configOf(options, this.#preference.gpu);
    this.#picker = new GpuPicker(config, options.window ? () => this.#openWindow() : undefined);
  }

  async open(): Promise<Link> {
    try {
      // The backend loads while the GPU opens.
      await Promise.all([this.#picker.open().then((picked) => this.#hold(picked)), loadBackend()]);
      return await this.#link();
    } catch (error) {
      this.close();
      for (const window of this.#opened) window.close();
      throw withPreferenceSource(error, this.#preference);
    }
  }

  recover(options: RecoverOptions): Promise<Link> {
    return this.#follow(this.#picker.recover(options));
  }

  reclaim(): Promise<void> {
    return freeOldDevices();
  }

  switchTo(index: number): Promise<Link> {
    return this.#follow(this.#picker.switchTo(index));
  }

  abandon(cause: string): Promise<Link> {
    return this.#follow(this.#picker.abandon(cause));
  }

  needsRestart(index: number): boolean {
    return this.#picker.needsRestart(index);
  }

  close(): void {
    this.#held?.close();
  }

  /** Links to the device that takes over from the last one. */
  async #follow(picking: Promise<PickedGpu<Window>>): Promise<Link> {
    try {
      const picked = await picking;
      this.#hold(picked);
      return await this.#link(picked.change);
    } finally {
      // A failed attempt may have changed an adapter's verdict.
      this.selection = this.#picker.selection!;
    }
  }

  /** A window that replaces another takes over its size. */
  #openWindow(): Window {
    const { title = "Opening a GPU", size } = this.#options;
    const last = this.#held?.window?.size;
    const window = openWindow({ title, ...last?.width ? last : checkedSize(size) });
    this.#opened.push(window);
    return window;
  }

  #hold(picked: PickedGpu<Window>): void {
    this.selection = picked.selection;
    this.#opened = [];
    this.#held = new HeldDevice(picked);
  }

  async #link(change?: string): Promise<Link> {
    const { createWebGpuDevice, createWebGpuSurface } = await loadBackend();
    const { title, vsync } = this.#options;
    const held = this.#held!;
    const { window } = held;
    window?.setTitle(title ?? `Gantry - ${selectedAdapter(this.selection).name}`);
    const device = createWebGpuDevice(held.device, {
      timestampPeriod: held.timestampPeriod,
      safeWait: () => held.waitSafely(),
    });
    return {
      device,
      screen: window,
      window,
      pacer: await pacerOf(window, vsync),
      watch: window && new WindowWatch(window),
      change,
      createSurface: (size): Surface =>
        held.canvas
          ? createWebGpuSurface(device, held.canvas, { vsync })
          : new OffscreenSurface(device, size),
      destroy: () => window === this.#held!.window ? held.destroy() : held.close(),
    };
  }
}

function loadBackend(): Promise<typeof import("../../rhi/webgpu/mod.ts")> {
  return import("../../rhi/webgpu/mod.ts");
}

function configOf(options: GpuOptions, gpu: GpuConfig["gpu"]): GpuConfig {
  const { allowSoftware, allowSwitching, present, requiredFeatures, requiredLimits } = options;
  const { width, height } = checkedSize(options.size);
  // A window can show frames smaller than itself, but an image must have the size asked for.
  const edge = Math.max(width, height, requiredLimits?.maxTextureDimension2D ?? 0);
  const isLargeImage = !options.window && edge > DEFAULT_LIMITS.maxTextureDimension2D;
  return {
    gpu,
    allowSoftware,
    allowSwitching,
    present,
    requiredFeatures,
    requiredLimits: { ...requiredLimits, ...isLargeImage && { maxTextureDimension2D: edge } },
    ...BEST_EFFORT,
  };
}

async function pacerOf(window: Window | undefined, vsync = true): Promise<Pacer | undefined> {
  if (window?.nativeHandle.system !== "wayland") return undefined;
  const { WaylandPacer } = await import("./wayland_pacer.ts");
  return new WaylandPacer(window.nativeHandle, vsync);
}
