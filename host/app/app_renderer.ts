import type { WindowSize } from "../../platform/window/mod.ts";
import { RendererCore } from "../../renderer/core.ts";
import type { Features } from "../../renderer/features/all.ts";
import type { FrameOptions, RendererOptions } from "../../renderer/mod.ts";
import type { Device, Surface, TimestampsHandle } from "../../rhi/mod.ts";
import type { Scene } from "../../scene/mod.ts";
import { OffscreenSurface } from "../sources/offscreen_surface.ts";
import { ReadableSurface } from "./readable_surface.ts";
import type { FrameCost } from "./run_meter.ts";
import { straightenAlpha } from "./straight_alpha.ts";
import { TimedSurface } from "./timed_surface.ts";

/** Reading timestamps waits for the GPU, so only a few frames a second are timed. */
const GPU_TIMING_INTERVAL_MS = 300;

/** What a frame shows. */
export type Picture = Omit<FrameOptions, "target" | "timestamps">;

/** What else is wanted of a frame. */
export interface FrameExtras {
  readonly timesGpu: boolean;
  readonly readsPixels: boolean;
}

export interface DrawnFrame extends FrameCost {
  /** Its RGBA rows as an image file has them, if they were asked for. */
  readonly pixels?: Promise<Uint8Array>;
}

/** All that an app keeps on one device. It draws frames and measures them. */
export class AppRenderer {
  /** The GPU's time for the last frame that was timed. */
  gpuFrameMs: number | undefined;
  readonly #renderer: RendererCore;
  /** The one that was last drawn. */
  #scene: Scene | undefined;
  #target: TimedSurface | undefined;
  #readable: ReadableSurface | undefined;
  #timestamps: TimestampsHandle | undefined;
  #nextTimingMs = 0;

  constructor(
    readonly device: Device,
    features: Features,
    software: boolean,
    private readonly warn: (message: string, scene?: Scene) => void,
    options?: Omit<RendererOptions, "onWarning">,
  ) {
    // On a CPU, anisotropic filtering takes much of a frame's time.
    this.#renderer = new RendererCore(device, features, {
      ...options,
      onWarning: (message) => warn(message, this.#scene),
      anisotropy: options?.anisotropy ?? (software ? 1 : undefined),
    });
  }

  /** The work on other threads that will change what later frames show, if there is any. */
  unfinished(): Promise<void> | undefined {
    return this.#renderer.isSettled ? undefined : this.#renderer.settled();
  }

  /** Draws and presents a frame. Undefined if it was skipped. */
  draw(
    scene: Scene,
    picture: Picture,
    surface: Surface,
    extras: FrameExtras,
  ): DrawnFrame | undefined {
    if (this.#target?.inner !== surface) {
      this.#target = new TimedSurface(surface);
      for (const notice of surface.notices) this.warn(notice);
    }
    const timed = this.#target;
    const readable = extras.readsPixels ? this.#readableFor(timed) : undefined;
    const target = readable ?? timed;
    const timestamps = extras.timesGpu ? this.#dueTimestamps() : undefined;
    const { draws } = this.device.stats();
    const started = performance.now();
    timed.waitedMs = 0;
    if (!this.#render(scene, { ...picture, target, timestamps })) return;
    const endedMs = performance.now();
    const cpuMs = endedMs - started - timed.waitedMs;
    if (timestamps !== undefined) this.#readGpuTime(timestamps);
    const pixels = readable && asImage(scene, readable.read());
    // Nothing awaits the pixels of a frame that is then skipped.
    pixels?.catch(() => {});
    return { cpuMs, endedMs, drawCalls: this.device.stats().draws - draws, pixels };
  }

  /** Has the next frame drawn even if nothing has changed. */
  invalidate(): void {
    this.#renderer.invalidate();
  }

  /** Frees what reading each frame's pixels took. */
  stopReading(): void {
    this.#readable?.close();
    this.#readable = undefined;
  }

  /** Draws a frame off screen, and gives its RGBA rows as an image file has them. */
  async capture(scene: Scene, picture: Picture, size: WindowSize): Promise<Uint8Array> {
    return await asImage(scene, this.#drawOffscreen(scene, picture, size));
  }

  #render(scene: Scene, frame: FrameOptions): boolean {
    this.#scene = scene;
    return this.#renderer.render(scene.snapshot(), frame);
  }

  #readableFor(timed: TimedSurface): ReadableSurface {
    this.#readable ??= new ReadableSurface(this.device);
    this.#readable.follow(timed, timed.inner instanceof OffscreenSurface ? undefined : timed);
    return this.#readable;
  }

  async #drawOffscreen(scene: Scene, picture: Picture, size: WindowSize): Promise<Uint8Array> {
    const timed = this.#target;
    // Without a window, the frames' own texture is reused, since a second large one may not fit.
    if (timed?.inner instanceof OffscreenSurface && isSameSize(timed, size)) {
      this.#render(scene, { ...picture, target: timed });
      return await timed.inner.read();
    }
    const target = new OffscreenSurface(this.device, size);
    try {
      this.#render(scene, { ...picture, target });
      return await target.read();
    } finally {
      target.close();
    }
  }

  /** Puts all of a scene on the GPU by drawing one pixel of it. Throws if it does not fit. */
  upload(scene: Scene, picture: Picture): void {
    const target = new OffscreenSurface(this.device, { width: 1, height: 1 });
    try {
      this.#render(scene, { ...picture, culling: false, target });
    } finally {
      target.close();
    }
  }

  close(): void {
    this.#renderer.close();
    this.stopReading();
    if (this.#timestamps !== undefined) this.device.release(this.#timestamps);
    this.#timestamps = undefined;
  }

  #dueTimestamps(): TimestampsHandle | undefined {
    const { device } = this;
    if (performance.now() < this.#nextTimingMs || !device.features.has("timestamp-query")) return;
    return this.#timestamps ??= device.createTimestamps({ label: "frame time", count: 2 });
  }

  #readGpuTime(timestamps: TimestampsHandle): void {
    this.#nextTimingMs = Infinity;
    this.device.readTimestamps(timestamps).then(
      ([begin, end]) => this.gpuFrameMs = end > begin ? Number(end - begin) / 1e6 : undefined,
      // The next frame will report whatever is wrong with the device.
      () => this.gpuFrameMs = undefined,
    ).then(() => this.#nextTimingMs = performance.now() + GPU_TIMING_INTERVAL_MS);
  }
}

function asImage(scene: Scene, pixels: Promise<Uint8Array>): Promise<Uint8Array> {
  return scene.backgroundAlpha === 1 ? pixels : pixels.then(straightenAlpha);
}

function isSameSize(a: WindowSize, b: WindowSize): boolean {
  return a.width === b.width && a.height === b.height;
}
