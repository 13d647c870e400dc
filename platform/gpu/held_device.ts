import { collectGarbage } from "../collect_garbage.ts";
import type { Window, WindowSize } from "../window/types.ts";
import { detach, dropLostSwapchain, vacateWindow } from "./detach.ts";
import { currentInstance, requestAdapter } from "./pin.ts";
import { SafeWait } from "./safe_wait.ts";
import { rulesOf } from "./surface_rules.ts";
import type { PickedGpu } from "./types.ts";

/** The held devices' `onSubmittedWorkDone` calls that Deno has not yet resolved. */
const waits = new Set<Promise<unknown>>();

/**
 * The only object that refers to a picked device. Deno frees a device only once nothing refers to
 * it, so other code refers to this instead.
 */
export class HeldDevice {
  /** What its frames are shown on, unless it is headless. */
  readonly canvas: Deno.UnsafeWindowSurface | undefined;
  readonly timestampPeriod: number;
  /** The canvas, if the driver itself presents to it. */
  readonly #surface: Deno.UnsafeWindowSurface | undefined;
  readonly #safeWait = new SafeWait();
  #device: GPUDevice | undefined;
  #isLost = false;

  constructor({ device, canvas, timestampPeriod }: PickedGpu) {
    this.#device = device;
    device.lost.then(() => this.#isLost = true);
    noteWaits(device.queue);
    this.canvas = canvas;
    this.timestampPeriod = timestampPeriod;
    // Presenting by copy needs no unstable flag, and without that the class does not exist.
    const Surface = Deno.UnsafeWindowSurface;
    if (Surface && canvas instanceof Surface) this.#surface = canvas;
  }

  /** The device, until `destroy`. */
  get device(): GPUDevice {
    return this.#device!;
  }

  /** Asks the driver whether the device still works. */
  async works(): Promise<boolean> {
    this.device.queue.submit([]);
    await lossesAnnounced();
    return !this.#isLost;
  }

  /** Waits until the GPU is idle or lost, if that can be done safely. True if it is idle. */
  waitSafely(): boolean {
    if (!this.#surface || !this.#device) return false;
    return this.#safeWait.wait(this.#device);
  }

  /**
   * Detaches its surface from it. Once the device is lost, that needs a working one as `helper`.
   */
  detach(helper: HeldDevice = this): void {
    if (this.#surface && helper.#device) detach(this.#surface, helper.#device);
  }

  /** After a loss, drops its swapchains if they would keep its card from being opened again. */
  async freeCard(): Promise<void> {
    if (!this.#surface || !rulesOf(this.#surface).lostSwapchainsBlockCard) return;
    // Every Windows has a software adapter.
    const pin = { instance: currentInstance()!, steering: {} };
    const adapter = await requestAdapter(pin, "dx12", { forceFallbackAdapter: true });
    const helper = await adapter?.requestDevice().catch(() => undefined);
    if (!helper) return;
    for (const surface of [this.#surface, this.#safeWait.surface]) {
      if (surface) dropLostSwapchain(surface, helper);
    }
    helper.destroy();
  }

  /** Takes its window off the screen. Gives the hidden window, if the two can be used again. */
  vacate(window: Window, size: WindowSize): Window | undefined {
    return this.#surface && this.#device && vacateWindow(window, this.#surface, this.#device, size);
  }

  /** Destroys it and closes its window, leaving as little as Deno allows. */
  close(window: Window | undefined): void {
    // The last swapchain stays for good.
    const hidden = window && this.vacate(window, { width: 1, height: 1 });
    this.destroy();
    (hidden ?? window)?.close();
  }

  destroy(): void {
    this.#device?.destroy();
    this.#device = undefined;
    this.#safeWait.close();
  }
}

/** Frees the devices that have been destroyed, and the work that was in flight when they were lost. */
export async function freeOldDevices(): Promise<void> {
  // Deno resolves a wait 10 ms late, and until then holds the queue and all the work in it.
  await Promise.all(waits);
  // Until the loss is announced, the callbacks that wait for it keep the device alive.
  await lossesAnnounced();
  collectGarbage();
  // A device holds its queue natively, so that goes only in the next collection.
  collectGarbage();
}

function noteWaits(queue: GPUQueue): void {
  const { onSubmittedWorkDone } = queue;
  queue.onSubmittedWorkDone = function (this: GPUQueue): Promise<undefined> {
    const done = onSubmittedWorkDone.call(this);
    const settled: Promise<unknown> = done.catch(() => {}).then(() => waits.delete(settled));
    waits.add(settled);
    return done;
  };
}

/** Deno reports a loss on the next turn of the event loop. */
function lossesAnnounced(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}
