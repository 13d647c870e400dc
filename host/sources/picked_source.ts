/** Joins the platform's choice of GPU to the WebGPU backend. */

import { collectGarbage } from "../../platform/collect_garbage.ts";
import { freeOldDevices, HeldDevice } from "../../platform/gpu/held_device.ts";
import { GpuPicker, replaceWindow } from "../../platform/gpu/picker.ts";
import { Spares } from "../../platform/gpu/spares.ts";
import type { GpuConfig, PickedGpu, RecoverOptions } from "../../platform/gpu/types.ts";
import { WindowWatch } from "../../platform/window/watch.ts";
import { openWindow, type Window, type WindowSize } from "../../platform/window/mod.ts";
import { reopenWindow } from "../../platform/window/window.ts";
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
  return PickedSource.for(options);
}

class PickedSource implements Source {
  static readonly #spares = new Spares<PickedSource>((spare) => spare.#discard());
  readonly runtime = DENO_RUNTIME;
  selection!: SelectionReport;
  /** The config as text. Undefined once the adapter is no longer the one that the config chose. */
  #key: string | undefined;
  #options!: GpuOptions;
  #preference!: ReturnType<typeof resolveGpuPreference>;
  readonly #picker: GpuPicker<Window>;
  #held: HeldDevice | undefined;
  #window: Window | undefined;
  /** The windows that the picker has asked for, and has not yet handed over. */
  #opened: Window[] = [];

  static for(options: GpuOptions): PickedSource {
    const preference = resolveGpuPreference(options.gpu);
    const config = configOf(options, preference.gpu);
    const key = options.window ? JSON.stringify(config) : undefined;
    const source = PickedSource.#spares.take(key) ?? new PickedSource(config, key);
    source.#options = options;
    source.#preference = preference;
    return source;
  }

  /** Only a source with a window has a key. */
  private constructor(config: GpuConfig, key: string | undefined) {
    this.#key = key;
    this.#picker = new GpuPicker(config, key ? () => this.#openWindow() : undefined);
  }

  async open(): Promise<Link> {
    try {
      if (this.#held && await this.#reopen(this.#held)) return await this.#link();
      // The backend loads while the GPU opens.
      await Promise.all([this.#picker.open().then(this.#hold), loadBackend()]);
      return await this.#link();
    } catch (error) {
      this.#held?.destroy();
      for (const window of [...this.#opened, this.#window]) window?.close();
      throw withPreferenceSource(error, this.#preference);
    }
  }

  async recover(options: RecoverOptions): Promise<Link> {
    const old = this.#held!;
    await freeOldDevices();
    await old.freeCard();
    const picked = await this.#picker.recover(options);
    old.detach(this.#hold(picked));
    if (picked.change) this.#key = undefined;
    return await this.#link(picked.change);
  }

  reclaim(): Promise<void> {
    return freeOldDevices();
  }

  switchTo(index: number): Promise<Link> {
    return this.#move(this.#picker.switchTo(index));
  }

  abandon(cause: string): Promise<Link> {
    return this.#move(this.#picker.abandon(cause));
  }

  needsRestart(index: number): boolean {
    return this.#picker.needsRestart(index);
  }

  close(): void {
    const window = this.#key === undefined ? undefined : this.#window;
    const hidden = window && this.#held!.vacate(window, this.#windowSize());
    if (!hidden) return this.#discard();
    this.#window = hidden;
    PickedSource.#spares.keep(this.#key!, this);
  }

  /** Leaves a device that still works for another adapter's. */
  async #move(picking: Promise<PickedGpu<Window>>): Promise<Link> {
    try {
      const picked = await picking;
      this.#held!.detach();
      this.#hold(picked);
      this.#key = undefined;
      return await this.#link(picked.change);
    } finally {
      // A failed move may have changed an adapter's verdict.
      this.selection = this.#picker.selection!;
    }
  }

  /** Shows a spare's window again. False if its device has been lost meanwhile. */
  async #reopen(held: HeldDevice): Promise<boolean> {
    if (await held.works()) {
      // Only a garbage collection frees its last user's pipelines and shaders.
      collectGarbage();
      const options = { title: "", ...checkedSize(this.#options.size) };
      this.#window = reopenWindow(this.#window!, options);
    } else {
      this.#discard();
    }
    replaceWindow(this.#picker, this.#window);
    return this.#window !== undefined;
  }

  #discard(): void {
    this.#held?.close(this.#window);
    this.#window = undefined;
  }

  #windowSize(): WindowSize {
    return this.#window?.size.width ? this.#window.size : checkedSize(this.#options.size);
  }

  /** A window that replaces another takes over its size. */
  #openWindow(): Window {
    const size = this.#windowSize();
    const window = openWindow({ title: this.#options.title ?? "Opening a GPU", ...size });
    this.#opened.push(window);
    return window;
  }

  readonly #hold = (picked: PickedGpu<Window>): HeldDevice => {
    this.selection = picked.selection;
    this.#window = picked.window;
    this.#opened = [];
    return this.#held = new HeldDevice(picked);
  };

  async #link(change?: string): Promise<Link> {
    const { createWebGpuDevice, createWebGpuSurface } = await loadBackend();
    const { title, vsync } = this.#options;
    const held = this.#held!;
    const window = this.#window;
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
      destroy: () => held.destroy(),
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
