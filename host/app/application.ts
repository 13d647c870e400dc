import { isWindowEvent } from "../../platform/window/input_events.ts";
import type { WindowSize } from "../../platform/window/mod.ts";
import { checkPasses } from "../../renderer/frame/options.ts";
import type { Pass, View } from "../../renderer/mod.ts";
import type { Leak } from "../../rhi/mod.ts";
import { isOutOfMemory } from "../../rhi/out_of_memory.ts";
import { ShaderRefusedError } from "../../rhi/shader_refused.ts";
import { requireChoice } from "../../scene/error.ts";
import {
  type Bounds,
  type Camera,
  type Model,
  type RaycastOptions,
  Scene,
} from "../../scene/mod.ts";
import { printable } from "../../select/text.ts";
import { type Side, viewerCamera } from "../framing.ts";
import { Hud } from "../hud/hud.ts";
import type { Input, InputEvent } from "../input/types.ts";
import type { Backdrop } from "../layer/anchors.ts";
import { AppLayer } from "../layer/layer.ts";
import { describeSelection } from "../log.ts";
import type { LastingGpu } from "../loop/lasting_gpu.ts";
import { type EventOf, Listeners } from "../loop/listeners.ts";
import type { DeviceEvent, Frame, GpuEvent } from "../loop/types.ts";
import { checkedSize } from "../sources/source.ts";
import { AppRenderer, type DrawnFrame, type Picture } from "./app_renderer.ts";
import { Clicks } from "./clicks.ts";
import { type PickHit, pickIn, type Place } from "./pick.ts";
import { PixelQueue } from "./pixel_queue.ts";
import { causeOfRefusal } from "./refused_shader.ts";
import { type FrameCost, RunMeter } from "./run_meter.ts";
import type {
  App,
  AppEvent,
  AppOptions,
  AppRunOptions,
  ClickEvent,
  CommandAppOptions,
  FitOptions,
  NoticeKind,
  Progress,
  RunReport,
  ScreenshotOptions,
  WarningEvent,
} from "./types.ts";
import { ViewControls } from "./view_controls.ts";

/**
 * Draws a scene in a GPU's frame loop. The scene holds no GPU resources, so it outlives any device.
 */
export class Application implements App {
  scene: Scene;
  readonly camera: Camera;
  views: readonly View[];
  samples: 1 | 4;
  readonly controls: ViewControls;
  readonly layer: AppLayer = new AppLayer(() => this.#backdrop(this.#size()));
  readonly #events = new Listeners<AppEvent>();
  readonly #clicks = new Clicks();
  readonly #log: (text: string) => void;
  readonly #hud: Hud;
  readonly #rendererOptions: AppOptions["renderer"];
  #renderer: AppRenderer;
  #passes: readonly Pass[] = [];
  #lastCost: FrameCost = { cpuMs: 0, drawCalls: 0, endedMs: 0 };
  #lastSize: WindowSize;
  #adapter: number | null;
  /** The end of the latest upload of a scene. It never rejects. */
  #uploading: Promise<unknown> | undefined;
  #closed = false;

  static async open(gpu: LastingGpu, options: CommandAppOptions): Promise<Application> {
    try {
      const app = new Application(gpu, options);
      describeSelection(gpu.selection).forEach(app.#log);
      if (options.panel && options.allowPanel !== false) await app.#hud.togglePanel();
      return app;
    } catch (error) {
      await gpu.close();
      throw error;
    }
  }

  private constructor(readonly gpu: LastingGpu, options: CommandAppOptions) {
    const { scene = new Scene(), camera = viewerCamera(), samples = 4 } = options;
    const { log = gpu.source.runtime.log, allowPanel = true } = options;
    const storeKey = (): string => options.storeKey ?? (this.#readsKeys() ? "F2" : "S");
    this.scene = scene;
    this.camera = camera;
    this.views = [{ camera }];
    this.samples = samples;
    this.controls = new ViewControls(camera);
    this.#log = (text) => text.split("\n").forEach((line) => log(printable(line)));
    this.#hud = new Hud(gpu, this.#log, storeKey, this.layer, () => {
      const { cpuMs: cpuFrameMs, drawCalls } = this.#lastCost;
      return { cpuFrameMs, gpuFrameMs: this.#renderer.gpuFrameMs, drawCalls };
    });
    this.#rendererOptions = options.renderer;
    this.#renderer = this.#newRenderer();
    this.#lastSize = checkedSize(options.size);
    this.#adapter = gpu.selection.selected;
    gpu.on("device", (event) => this.#moveToNewDevice(event));
    gpu.on("device", (event) => this.#emit(event));
    if (allowPanel) gpu.input.panel = (event) => isWindowEvent(event) && this.#hud.handle(event);
    gpu.input.unclaimed.onAny((event) => this.#handle(event));
  }

  get input(): Input {
    return this.gpu.input;
  }

  get panelArea(): App["panelArea"] {
    return this.#hud.panelArea;
  }

  get progress(): Progress | undefined {
    return this.#hud.progress;
  }

  set progress(progress: Progress | undefined) {
    this.#hud.progress = progress;
  }

  on(type: "click", listener: (event: ClickEvent) => void): () => void;
  on(type: "warning", listener: (event: WarningEvent) => void): () => void;
  on<Type extends GpuEvent["type"]>(
    type: Type,
    listener: (event: EventOf<GpuEvent, Type>) => void,
  ): () => void;
  on(type: AppEvent["type"], listener: (event: never) => void): () => void {
    return this.#events.on<AppEvent["type"]>(type, listener as (event: AppEvent) => void);
  }

  addPass(pass: Pass): () => void {
    const passes = [...this.#passes, pass];
    checkPasses(passes);
    this.#passes = passes;
    return () => void (this.#passes = this.#passes.filter((other) => other !== pass));
  }

  async run(update?: (frame: Frame) => unknown, options: AppRunOptions = {}): Promise<RunReport> {
    const { gpu } = this;
    const { frames, step, onDemand = false, onPixels } = options;
    const meter = new RunMeter();
    const queue = onPixels && new PixelQueue(onPixels, this.#warn, () => this.stop());
    // A run that counts its frames or steps its time must repeat exactly.
    const mustRepeat = (frames ?? step) !== undefined;
    const mayLag = gpu.screen !== undefined && !mustRepeat;
    let last: { readonly frame: Frame; readonly drawn: DrawnFrame | undefined } | undefined;

    const draw = async (frame: Frame): Promise<void> => {
      const { device } = gpu;
      const started = performance.now();
      last = undefined;
      this.scene.advance(frame.delta);
      const updating = update?.(frame);
      if (updating instanceof Promise) await updating;
      const updateMs = performance.now() - started;
      while (!mayLag && this.#layerLoading()) await this.#layerLoading();
      while (this.#uploading) await this.#uploading;
      // While the update was awaited, the app may have closed or its device been replaced.
      if (this.#closed || device !== gpu.device) return;
      this.#lastSize = frame;
      const picture = { ...this.#picture(frame), mayLag, onlyIfChanged: onDemand };
      const extras = { timesGpu: this.#hud.showsPanel, readsPixels: queue !== undefined };
      try {
        const drawn = this.#renderer.draw(this.scene, picture, gpu.surface, extras);
        if (drawn) this.#lastCost = { ...drawn, cpuMs: drawn.cpuMs + updateMs };
        // Deno has the pixels by now, unless the device is lost: then the frame is drawn again.
        if (drawn?.pixels && !gpu.source.runtime.reportsErrorsLate) await drawn.pixels;
        last = { frame, drawn };
      } catch (error) {
        await this.#fail(error, this.scene);
      }
    };
    this.#renderer.invalidate();
    try {
      await gpu.run(draw, options, {
        awaited: () => mustRepeat ? this.#renderer.unfinished() : undefined,
        wasStill: () => onDemand && last !== undefined && !last.drawn,
        onExposed: () => this.#renderer.invalidate(),
        onDrawn: () => {
          meter.record(this.#lastCost);
          return last?.drawn?.pixels && queue?.add(last.frame, last.drawn.pixels);
        },
      });
    } finally {
      await queue?.drain();
      if (queue) this.#renderer.stopReading();
    }
    queue?.check();
    return meter.report();
  }

  requestFrame(): void {
    this.#renderer.invalidate();
    this.gpu.wake();
  }

  stop(): void {
    this.gpu.stop();
  }

  fit(
    subject: Bounds | Model | undefined = this.scene.bounds(),
    side?: Side,
    options?: FitOptions,
  ): void {
    if (subject) this.controls.fit(subject, this.views, this.#size(), side, options?.turning);
  }

  pick(
    x: number | Place,
    y?: number | RaycastOptions,
    options?: RaycastOptions,
  ): PickHit | undefined {
    const pickAt = (place: Place, options: RaycastOptions = {}): PickHit | undefined =>
      pickIn(this.scene, this.views, this.#size(), place, options);
    if (typeof x === "object") return pickAt(x, y as RaycastOptions | undefined);
    const scale = this.gpu.screen?.scale ?? 1;
    return pickAt({ x: x * scale, y: (y as number) * scale }, options);
  }

  async replaceScene(scene: Scene): Promise<void> {
    // A browser reports running out of memory only later. Frames wait for the upload, or one of
    // them would get its error.
    const upload = this.gpu.persist(async () => {
      try {
        await this.#upload(scene);
        this.scene = scene;
      } catch (error) {
        // What was uploaded of the refused scene must not crowd out the one that stays.
        await this.#fail(error, scene).finally(() => isOutOfMemory(error) && this.#renewRenderer());
      }
    });
    const settled = this.#uploading = upload.catch(() => {}).then(() => {
      if (this.#uploading === settled) this.#uploading = undefined;
    });
    await upload;
  }

  notify(message: string, kind?: NoticeKind): void {
    this.#hud.notify(message, kind);
  }

  async screenshot({ format = "png" }: ScreenshotOptions = {}): Promise<Uint8Array> {
    requireChoice("a screenshot's format", format, ["png", "jpeg"]);
    while (this.#layerLoading()) await this.#layerLoading();
    const size = this.#size();
    const capture = (): Promise<Uint8Array> =>
      this.#renderer.capture(this.scene, { ...this.#picture(size), fullDetail: true }, size)
        .catch((error) => this.#fail(error, this.scene));
    const pixels = await this.gpu.persist(capture);
    if (format === "jpeg") return await (await import("../jpeg.ts")).encodeJpeg(size, pixels);
    return await this.gpu.source.runtime.encodePng(size, pixels);
  }

  async close(): Promise<Leak[]> {
    this.#closed = true;
    this.#renderer.close();
    return await this.gpu.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  /** Puts a scene on the GPU: beside the one that is shown if there is room, or else in its place. */
  async #upload(scene: Scene): Promise<void> {
    const { device, source } = this.gpu;
    const attempt = async (): Promise<void> => {
      // A pass that is left out of a frame loses what its shaders keep in buffers.
      this.#renderer.upload(scene, { ...this.#plainPicture(), passes: this.#passes });
      if (source.runtime.reportsErrorsLate) await device.flush();
    };
    try {
      await attempt();
    } catch (error) {
      if (!isOutOfMemory(error) || device.isLost) throw error;
      this.#renewRenderer();
      await attempt();
    }
  }

  /**
   * Throws an error from drawing a scene. One for lack of memory gains the scene's size. A refused
   * shader first moves to another adapter, where the work is then repeated.
   */
  async #fail(error: unknown, scene: Scene): Promise<never> {
    if (error instanceof ShaderRefusedError) await this.gpu.abandon(await causeOfRefusal(error));
    if (!isOutOfMemory(error)) throw error;
    const { device } = this.gpu;
    const { bufferBytes, textureBytes } = device.stats();
    const heldBytes = bufferBytes + textureBytes;
    const attempt = { device, scene, picture: this.#plainPicture(), size: this.#size(), heldBytes };
    const { explainOutOfMemory } = await import("./scene_memory.ts");
    throw await explainOutOfMemory(error, attempt);
  }

  /** Frees all that the app has on the GPU. The next frame uploads what it needs. */
  #renewRenderer(): void {
    this.#renderer.close();
    this.#renderer = this.#newRenderer();
  }

  #plainPicture(): Picture {
    return { views: [{ camera: this.camera }], samples: this.samples };
  }

  /** Only a warning about a scene is an event. */
  readonly #warn = (message: string, scene?: Scene): void => {
    let isClaimed = false;
    const claim = (): void => void (isClaimed = true);
    if (scene) this.#emit({ type: "warning", message, scene, claim });
    if (!isClaimed) this.#log(`Warning: ${printable(message)}`);
  };

  #newRenderer(): AppRenderer {
    return new AppRenderer(
      this.gpu.device,
      this.gpu.selection.software,
      this.#warn,
      this.#rendererOptions,
    );
  }

  /** The size of a frame now, or of the last one while there are none. */
  #size(): WindowSize {
    const { screen, device } = this.gpu;
    const limit = device.limits.maxTextureDimension2D;
    const { width, height } = screen?.size ?? (device.isLost ? this.#lastSize : this.gpu.surface);
    if (width === 0 || height === 0) return this.#lastSize;
    return { width: Math.min(width, limit), height: Math.min(height, limit) };
  }

  #backdrop({ width, height }: WindowSize): Backdrop {
    return { width, height, scale: this.gpu.screen?.scale || 1, views: this.views };
  }

  /** The code and fonts without which a frame would lack a part of the layer. */
  #layerLoading(): Promise<unknown> | undefined {
    return this.#hud.loading ?? this.layer.loading();
  }

  #picture(size: WindowSize): Picture {
    const overlays = this.layer.overlays(this.#backdrop(size));
    return { views: this.views, samples: this.samples, overlays, passes: this.#passes };
  }

  /** Whether the program uses the keyboard, and so may walk backwards with S. */
  #readsKeys(): boolean {
    const { events, input } = this.gpu;
    return input.readsKeys ||
      [this.#events, events].some((listeners) =>
        listeners.has("keydown") || listeners.has("keyup")
      );
  }

  /** True if the controls used the event. */
  #handle(event: InputEvent): boolean {
    // A captured mouse belongs to the program.
    const isFree = !("buttons" in event && this.input.pointer.captured);
    const used = isFree && this.controls.handle(event, this.views, this.#size());
    if (isWindowEvent(event)) this.#emit(event);
    const click = this.#clicks.follow(event, this.input, this.layer.scale);
    if (click) this.#emit(click);
    return used;
  }

  #emit(event: AppEvent): void {
    this.#events.emit(event, (error) => this.gpu.noteListenerError(error));
  }

  #moveToNewDevice({ message }: DeviceEvent): void {
    const { selection } = this.gpu;
    this.#renewRenderer();
    // A recovery on the same adapter leaves the picture just as it was.
    if (selection.selected === this.#adapter) return this.#log(message);
    this.#adapter = selection.selected;
    this.notify(message);
    describeSelection(selection).forEach(this.#log);
  }
}
