import { CanvasWindow, nextAnimationFrame } from "../../platform/browser/mod.ts";
import type { WindowEvent } from "../../platform/window/events.ts";
import type { View } from "../../renderer/mod.ts";
import { type Leak, RhiError } from "../../rhi/mod.ts";
import { type Bounds, Camera, Scene } from "../../scene/mod.ts";
import { FrameClock } from "../app/frame_clock.ts";
import { type EventOf, Listeners } from "../app/listeners.ts";
import { describeSelection } from "../app/log.ts";
import { Painter } from "../app/painter.ts";
import { type FrameCost, RunMeter } from "../app/run_meter.ts";
import type { RunReport } from "../app/types.ts";
import { ViewControls } from "../app/view_controls.ts";
import type { DeviceEvent, Frame, GpuEvent, RunOptions } from "../gpu.ts";
import { CanvasGpu } from "./canvas_gpu.ts";
import type { WebApp, WebAppOptions } from "./types.ts";

type Update = (frame: Frame) => unknown;

/** Draws a scene at the browser's pace. The scene holds nothing of a device, so it outlives any. */
export class CanvasApp implements WebApp {
  scene: Scene;
  readonly camera: Camera;
  views: readonly View[];
  samples: 1 | 4;
  readonly controls: ViewControls;
  readonly #events = new Listeners<GpuEvent>();
  readonly #window: CanvasWindow;
  readonly #log: (line: string) => void;
  #painter: Painter;
  #run: { readonly clock: FrameClock; readonly stop: AbortController } | undefined;
  #uploads = 0;
  #closed = false;

  static async open(options: WebAppOptions): Promise<CanvasApp> {
    const window = new CanvasWindow(options.canvas);
    try {
      return new CanvasApp(await CanvasGpu.open(options), window, options);
    } catch (error) {
      window.close();
      throw error;
    }
  }

  private constructor(readonly gpu: CanvasGpu, window: CanvasWindow, options: WebAppOptions) {
    const { scene = new Scene(), camera = new Camera(), samples = 4 } = options;
    this.scene = scene;
    this.camera = camera;
    this.views = [{ camera }];
    this.samples = samples;
    this.controls = new ViewControls(camera);
    this.#window = window;
    this.#log = options.log ?? ((line) => console.info("%s", line));
    this.#painter = this.#newPainter();
    for (const line of describeSelection(gpu.selection)) this.#log(line);
    window.listen((event) => this.#handle(event));
    gpu.events.onAny((event) => this.#moveToNewDevice(event));
  }

  on<Type extends GpuEvent["type"]>(
    type: Type,
    listener: (event: EventOf<GpuEvent, Type>) => void,
  ): () => void {
    return this.#events.on(type, listener);
  }

  async run(update?: Update, options: RunOptions = {}): Promise<RunReport> {
    if (this.#closed) {
      throw new RhiError("device-closed", "Cannot run the frame loop: the app has been closed");
    }
    if (this.#run) {
      throw new RhiError("invalid-state", "Cannot run the frame loop twice at once; stop it first");
    }
    const { clock, stop } = this.#run = {
      clock: new FrameClock(options),
      stop: new AbortController(),
    };
    const over = AbortSignal.any([stop.signal, options.signal ?? stop.signal]);
    const meter = new RunMeter();
    try {
      while (!clock.finished && !over.aborted) {
        await this.gpu.ready();
        await nextAnimationFrame(over);
        const cost = over.aborted ? undefined : await this.#drawFrame(update, clock);
        if (!cost) {
          clock.hold();
          continue;
        }
        clock.count();
        meter.record(cost);
      }
    } catch (error) {
      // Closing ends a run, also one that was waiting for a new device.
      if (!(this.#closed && error instanceof RhiError)) throw error;
    } finally {
      this.#run = undefined;
    }
    return meter.report();
  }

  stop(): void {
    this.#run?.stop.abort();
  }

  fit(bounds: Bounds | undefined = this.scene.bounds()): void {
    if (bounds) this.controls.fit(bounds, this.views, this.#window.size);
  }

  async show(scene: Scene): Promise<void> {
    await this.gpu.ready();
    const { device } = this.gpu;
    // A browser tells only later that it ran out of memory. Frames wait, or one would get the error.
    this.#uploads++;
    try {
      this.#painter.upload(scene, { views: [{ camera: this.camera }], samples: this.samples });
      await device.flush();
    } catch (error) {
      // The next device uploads the scene by itself.
      if (!device.isLost) throw error;
    } finally {
      this.#uploads--;
    }
    this.scene = scene;
  }

  async close(): Promise<Leak[]> {
    this.#closed = true;
    this.stop();
    this.#window.close();
    this.#painter[Symbol.dispose]();
    return await this.gpu.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  /** Undefined if the frame was skipped. */
  async #drawFrame(update: Update | undefined, clock: FrameClock): Promise<FrameCost | undefined> {
    const { device } = this.gpu, painter = this.#painter;
    this.#window.poll();
    try {
      const surface = this.gpu.surface(this.#window.size);
      if (surface.width === 0 || surface.height === 0 || this.#uploads > 0) return undefined;
      const started = performance.now();
      await update?.(clock.begin(surface));
      // While an update waited, anything may have happened.
      if (surface.closed || this.#closed) return undefined;
      const updateMs = performance.now() - started;
      const { scene, views, samples } = this;
      const cost = painter.draw(scene, { views, samples }, surface, false);
      if (!cost) return undefined;
      this.gpu.show();
      await device.throttle();
      return { ...cost, cpuMs: cost.cpuMs + updateMs };
    } catch (error) {
      if (device.isLost && error instanceof RhiError) return undefined;
      throw error;
    }
  }

  #newPainter(): Painter {
    return new Painter(this.gpu.device, (warning) => this.#log(`Warning: ${warning}`));
  }

  /** True if the page should not act on the event as well. */
  #handle(event: WindowEvent): boolean {
    if (event.type === "restore") this.#run?.clock.hold();
    this.controls.handle(event, this.views, this.#window.size);
    this.#events.emit(event);
    return this.controls.enabled && (event.type === "wheel" || event.type === "mousedown");
  }

  #moveToNewDevice(event: DeviceEvent): void {
    this.#run?.clock.hold();
    this.#painter[Symbol.dispose]();
    this.#painter = this.#newPainter();
    this.#log(event.message);
    this.#events.emit(event);
  }
}
