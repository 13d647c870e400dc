/** A wait for the GPU that survives the loss of the device. Each of Deno's own waits panics then. */

import type { Window } from "../window/types.ts";
import { openWindow } from "../window/window.ts";
import { resetSurface } from "./detach.ts";
import { createSurface } from "./surfaces.ts";

/**
 * Configuring a window's surface waits until the GPU is idle, and reports a loss as an error. This
 * does so on a hidden window, opened at the first wait, so that the real one keeps its swapchain and
 * may have a frame acquired. It serves one device, which must be able to present.
 */
export class SafeWait {
  #window: Window | undefined;
  #surface: Deno.UnsafeWindowSurface | undefined;

  /** The hidden window's surface, once there has been a wait. */
  get surface(): Deno.UnsafeWindowSurface | undefined {
    return this.#surface;
  }

  /** Blocks until the GPU is idle or lost. False unless it is sure that the GPU is idle. */
  wait(device: GPUDevice): boolean {
    this.#window ??= openWindow({ title: "", width: 1, height: 1, hidden: true });
    this.#surface ??= createSurface(this.#window.nativeHandle, this.#window.size);
    return resetSurface(this.#surface, device);
  }

  close(): void {
    this.#window?.close();
  }
}
