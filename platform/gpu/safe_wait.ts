/** A wait for the GPU that survives the loss of the device. Each of Deno's own waits panics then. */

import type { Window } from "../window/types.ts";
import { openWindow } from "../window/window.ts";
import type { ApiRules } from "./api_rules.ts";
import { closeAfterSurfaces } from "./old_devices.ts";
import { createSurface, releaseSurface } from "./surfaces.ts";

/**
 * Configuring a window's surface waits until the GPU is idle, and reports a loss as an error. This
 * does so on a hidden window of its own, so that the real one keeps its swapchain and may have a
 * frame acquired. It serves one device, which must be able to present.
 */
export class SafeWait {
  readonly #window: Window = openWindow({ title: "", width: 1, height: 1, hidden: true });
  readonly #surface = createSurface(this.#window.nativeHandle, this.#window.size);

  constructor(private readonly rules: ApiRules) {}

  /** Blocks until the GPU is idle or lost. False unless it is sure that the GPU is idle. */
  wait(device: GPUDevice): boolean {
    const context = this.#surface.getContext("webgpu") as GPUCanvasContext;
    device.pushErrorScope("validation");
    try {
      context.configure({ device, format: "bgra8unorm" });
      // Metal gives a hidden window no frame, and on DX12 one would make the next wait fail.
      if (!this.rules.rebuildHidesLoss) return this.#isConfiguredOnLiveDevice();
      // This throws if configuring failed, and reveals a loss that came meanwhile.
      this.#discard(context.getCurrentTexture());
      return true;
    } catch {
      return false; // The device is lost, or the driver gives a hidden window no frame.
    } finally {
      context.unconfigure();
      device.popErrorScope();
    }
  }

  close(): void {
    releaseSurface(this.#surface);
    closeAfterSurfaces(this.#window);
  }

  /**
   * `configure` gives its error only later. Presenting with no frame fails at once and asks no
   * driver, and wgpu complains of the frame only when all else is right.
   */
  #isConfiguredOnLiveDevice(): boolean {
    try {
      this.#surface.present();
      return false;
    } catch (error) {
      return /acquired/.test(String(error));
    }
  }

  /** wgpu refuses to present a destroyed frame, but takes it back. */
  #discard(frame: GPUTexture): void {
    frame.destroy();
    try {
      this.#surface.present();
    } catch {
      // As expected.
    }
  }
}
