import type { Window } from "../window/types.ts";
import { isOpen } from "../window/window.ts";
import { closeAfterSurfaces, noteWaits } from "./old_devices.ts";
import { SafeWait } from "./safe_wait.ts";
import { rulesOf } from "./surface_rules.ts";
import { releaseSurface } from "./surfaces.ts";
import type { PickedGpu } from "./types.ts";

/**
 * The only object that refers to a picked device. Deno frees a device only once nothing refers to
 * it, so other code refers to this instead.
 */
export class HeldDevice {
  /** What its frames are shown on, unless it is headless. */
  readonly canvas: Deno.UnsafeWindowSurface | undefined;
  readonly window: Window | undefined;
  readonly timestampPeriod: number;
  /** The canvas, if the driver itself presents to it. */
  readonly #surface: Deno.UnsafeWindowSurface | undefined;
  #safeWait: SafeWait | undefined;
  #device: GPUDevice | undefined;

  constructor({ device, canvas, window, timestampPeriod }: PickedGpu<Window>) {
    this.#device = device;
    noteWaits(device);
    this.canvas = canvas;
    this.window = window;
    this.timestampPeriod = timestampPeriod;
    // Presenting by copy needs no unstable flag, and without that the class does not exist.
    const Surface = Deno.UnsafeWindowSurface;
    if (Surface && canvas instanceof Surface) this.#surface = canvas;
  }

  /** The device, until `destroy`. */
  get device(): GPUDevice {
    return this.#device!;
  }

  /** Waits until the GPU is idle or lost, if that can be done safely. True if it is idle. */
  waitSafely(): boolean {
    if (!this.#surface || !this.#device) return false;
    this.#safeWait ??= new SafeWait(rulesOf(this.#surface));
    return this.#safeWait.wait(this.#device);
  }

  /** Gives up the device and its surfaces, for `freeOldDevices` to free. The window stays open. */
  destroy(): void {
    // A driver may crash if it frees the surface of a window that the program has destroyed.
    if (this.#surface && isOpen(this.window!)) releaseSurface(this.#surface);
    this.#safeWait?.close();
    this.#device?.destroy();
    this.#safeWait = undefined;
    this.#device = undefined;
  }

  /** Destroys it and closes its window. */
  close(): void {
    // Work in flight would hold its resources until the device is collected.
    this.waitSafely();
    this.destroy();
    if (this.#surface) closeAfterSurfaces(this.window!);
    else this.window?.close();
  }
}
