import { type BrowserGpu, BrowserGpuPicker, SrgbCanvas } from "../../platform/browser/mod.ts";
import type { WindowSize } from "../../platform/window/types.ts";
import { type Device, type Leak, RhiError, type Surface } from "../../rhi/mod.ts";
import { createWebGpuDevice, createWebGpuSurface } from "../../rhi/webgpu/mod.ts";
import { selectedAdapter, type SelectionReport } from "../../select/mod.ts";
import { Listeners } from "../app/listeners.ts";
import type { DeviceEvent } from "../gpu.ts";
import type { WebAppOptions, WebGpu } from "./types.ts";

/** The defaults of these would refuse large canvases and models that the adapter can take. */
const BEST_LIMITS = ["maxTextureDimension2D", "maxBufferSize", "maxStorageBufferBindingSize"];

/** A device and a surface on a canvas, replaced when the device is lost or unwanted. */
export class CanvasGpu implements WebGpu {
  readonly events = new Listeners<DeviceEvent>();
  device!: Device;
  recoveries = 0;
  readonly #picker: BrowserGpuPicker;
  readonly #canvas: SrgbCanvas;
  #picked!: BrowserGpu;
  #surface: Surface | undefined;
  /** The end of the replacements under way. It never rejects. */
  #queue: Promise<unknown> = Promise.resolve();
  /** Why there will never be a device again. */
  #failure: Error | undefined;

  static async open(options: WebAppOptions): Promise<CanvasGpu> {
    const { canvas, gpu, allowSoftware, requiredFeatures, requiredLimits } = options;
    const config = { gpu, allowSoftware, requiredFeatures, requiredLimits };
    const picker = new BrowserGpuPicker({ ...config, optionalLimits: BEST_LIMITS });
    const target = new SrgbCanvas(canvas);
    return new CanvasGpu(picker, await picker.open(), target);
  }

  private constructor(picker: BrowserGpuPicker, picked: BrowserGpu, canvas: SrgbCanvas) {
    this.#picker = picker;
    this.#canvas = canvas;
    this.#adopt(picked);
  }

  get selection(): SelectionReport {
    return this.#picked.selection;
  }

  /** The canvas's surface, at this size as far as the device allows. */
  surface({ width, height }: WindowSize): Surface {
    const limit = this.device.limits.maxTextureDimension2D;
    this.#surface ??= createWebGpuSurface(this.device, this.#canvas);
    this.#surface.resize(Math.min(width, limit), Math.min(height, limit));
    return this.#surface;
  }

  /** Puts the surface's last frame on the page. */
  show(): void {
    this.#canvas.show();
  }

  ready(): Promise<void> {
    return this.#inTurn(async () => {
      while (this.device.isLost) {
        const picked = await this.#picker.recover().catch((error) => {
          throw this.#failure = error;
        });
        this.recoveries++;
        const recovered = `The GPU device was lost; recovered on ${nameOf(picked)}.`;
        this.#replace(picked, "lost", picked.change ?? recovered);
      }
    });
  }

  switchTo(index: number): Promise<void> {
    return this.#inTurn(async () => {
      if (index === this.selection.selected) return;
      const picked = await this.#picker.switchTo(index);
      this.#replace(picked, "switched", `Switched to ${nameOf(picked)}.`);
    });
  }

  async close(): Promise<Leak[]> {
    this.#failure = new RhiError("device-closed", "Cannot use the GPU: its app has been closed");
    await this.#queue;
    try {
      this.#surface?.close();
      return await this.device.close();
    } finally {
      this.#picked.device.destroy();
    }
  }

  #adopt(picked: BrowserGpu): void {
    this.#picked = picked;
    this.device = createWebGpuDevice(picked.device);
    this.device.lost.then(() => this.ready()).catch((error: unknown) => {
      // A failure to recover is kept for the frame loop. Any other error is a listener's own.
      if (error !== this.#failure) reportError(error);
    });
  }

  #replace(picked: BrowserGpu, cause: DeviceEvent["cause"], message: string): void {
    const old = this.#picked;
    this.#surface?.close();
    this.#surface = undefined;
    // The new device may not take the old size.
    this.#canvas.width = this.#canvas.height = 0;
    this.#adopt(picked);
    old.device.destroy();
    if (!this.#failure) this.events.emit({ type: "device", cause, device: this.device, message });
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const result = this.#queue.then(() => this.#failure ? Promise.reject(this.#failure) : work());
    this.#queue = result.catch(() => {});
    return result;
  }
}

function nameOf({ selection }: BrowserGpu): string {
  return selectedAdapter(selection).name;
}
