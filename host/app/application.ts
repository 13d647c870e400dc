import { isWindowEvent } from "../../platform/window/input_events.ts";
import type { WindowSize } from "../../platform/window/mod.ts";
import { checkPasses } from "../../renderer/frame/options.ts";
import type { Pass, View } from "../../renderer/mod.ts";
import type { Device, Leak } from "../../rhi/mod.ts";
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
import { type FrameFigures, Hud } from "../hud/hud.ts";
import type { Input, InputEvent } from "../input/types.ts";
import type { Backdrop } from "../layer/anchors.ts";
import { AppLayer } from "../layer/layer.ts";
import { describeSelection } from "../log.ts";
import type { LastingGpu } from "../loop/lasting_gpu.ts";
import { type EventOf, Listeners } from "../loop/listeners.ts";
import type { DeviceEvent, Frame, GpuEvent } from "../loop/types.ts";
import type { DrawnFrame, Picture } from "./app_renderer.ts";
import { Clicks } from "./clicks.ts";
import { LastingRenderer } from "./lasting_renderer.ts";
import { type PickHit, pickIn, type Place } from "./pick.ts";
import { PixelQueue } from "./pixel_queue.ts";
import { type FrameCost, RunMeter } from "./run_meter.ts";
import type {
  App,
  AppEvent,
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
  readonly layer: AppLayer = new AppLayer(() => this.#backdrop(this.#renderer.size));
  readonly #events = new Listeners<AppEvent>();
  readonly #clicks = new Clicks();
  readonly #log: (text: string) => void;
  readonly #hud: Hud;
  readonly #renderer: LastingRenderer;
  #passes: readonly Pass[] = [];
  #lastCost: FrameCost = { cpuMs: 0, drawCalls: 0, endedMs: 0 };
  /** The cost that the panel was last given. */
  #graphedCost = this.#lastCost;
  #adapter: number | null;
  #closed = false;

  static async open(gpu: LastingGpu, options: CommandAppOptions): Promise<Application> {
    try {
      const app = new Application(gpu, options);
      describeSelection(gpu.selection).forEach(app.#log);
      // A script may change the scene before it awaits a screenshot, so none may wait for code.
      if (options.headless) await app.#renderer.loadAll();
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
    this.#hud = new Hud(gpu, this.#log, storeKey, this.layer, () => this.#takeFigures());
    const plainPicture = (): Picture => ({ views: [{ camera }], samples: this.samples });
    this.#renderer = new LastingRenderer(gpu, { warn: this.#warn, plainPicture }, options);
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
    const renderer = this.#renderer;
    const { frames, step, onDemand = false, onPixels } = options;
    const meter = new RunMeter();
    const queue = onPixels && new PixelQueue(onPixels, this.#warn, () => this.stop());
    // A run that counts its frames or steps its time must repeat exactly.
    const mustRepeat = (frames ?? step) !== undefined;
    const mayLag = gpu.screen !== undefined && !mustRepeat;
    let last: { readonly frame: Frame; readonly drawn: DrawnFrame | undefined } | undefined;

    const show = async (frame: Frame, device: Device, updateMs: number): Promise<void> => {
      while (!mayLag && this.#layerLoading()) await this.#layerLoading();
      while (renderer.uploading) await renderer.uploading;
      // During any wait, the app may have closed or its device been replaced.
      if (this.#closed || device !== gpu.device) return;
      const picture = { ...this.#picture(frame), mayLag, onlyIfChanged: onDemand };
      // This resolves the scene's nodes and poses, which is part of the frame's time.
      const started = performance.now();
      const loading = renderer.loadFor(this.scene, picture);
      const sceneMs = updateMs + performance.now() - started;
      if (loading) return await loading.then(() => show(frame, device, sceneMs));
      const extras = { timesGpu: this.#hud.showsPanel, readsPixels: queue !== undefined };
      const drawn = await renderer.draw(this.scene, picture, frame, extras);
      if (drawn) this.#lastCost = { ...drawn, cpuMs: drawn.cpuMs + sceneMs };
      last = { frame, drawn };
    };
    const draw = async (frame: Frame): Promise<void> => {
      const { device } = gpu;
      const started = performance.now();
      last = undefined;
      this.scene.advance(frame.delta);
      const updating = update?.(frame);
      if (updating instanceof Promise) await updating;
      await show(frame, device, performance.now() - started);
    };
    renderer.current.invalidate();
    try {
      await gpu.run(draw, options, {
        awaited: () => mustRepeat ? renderer.current.unfinished() : undefined,
        wasStill: () => onDemand && last !== undefined && !last.drawn,
        onExposed: () => renderer.current.invalidate(),
        onDrawn: () => {
          meter.record(this.#lastCost);
          return last?.drawn?.pixels && queue?.add(last.frame, last.drawn.pixels);
        },
      });
    } finally {
      await queue?.drain();
      if (queue) renderer.current.stopReading();
    }
    queue?.check();
    return meter.report();
  }

  requestFrame(): void {
    this.#renderer.current.invalidate();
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
    if (subject) {
      this.controls.fit(subject, this.views, this.#renderer.size, side, options?.turning);
    }
  }

  pick(
    x: number | Place,
    y?: number | RaycastOptions,
    options?: RaycastOptions,
  ): PickHit | undefined {
    const pickAt = (place: Place, options: RaycastOptions = {}): PickHit | undefined =>
      pickIn(this.scene, this.views, this.#renderer.size, place, options);
    if (typeof x === "object") return pickAt(x, y as RaycastOptions | undefined);
    const scale = this.gpu.screen?.scale ?? 1;
    return pickAt({ x: x * scale, y: (y as number) * scale }, options);
  }

  async replaceScene(scene: Scene): Promise<void> {
    await this.#renderer.upload(scene, () => this.#passes, () => this.scene = scene);
  }

  notify(message: string, kind?: NoticeKind): void {
    this.#hud.notify(message, kind);
  }

  async screenshot({ format = "png" }: ScreenshotOptions = {}): Promise<Uint8Array> {
    requireChoice("a screenshot's format", format, ["png", "jpeg"]);
    while (this.#layerLoading()) await this.#layerLoading();
    const size = this.#renderer.size;
    const capture = (): Promise<Uint8Array> => {
      const picture = { ...this.#picture(size), fullDetail: true };
      return this.#renderer.loadFor(this.scene, picture)?.then(() => this.gpu.persist(capture)) ??
        this.#renderer.capture(this.scene, picture, size);
    };
    const pixels = await this.gpu.persist(capture);
    if (format === "jpeg") return await (await import("../jpeg.ts")).encodeJpeg(size, pixels);
    return await this.gpu.source.runtime.encodePng(size, pixels);
  }

  async close(): Promise<Leak[]> {
    this.#closed = true;
    this.#renderer.current.close();
    return await this.gpu.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  /** Only a warning about a scene is an event. */
  readonly #warn = (message: string, scene?: Scene): void => {
    let isClaimed = false;
    const claim = (): void => void (isClaimed = true);
    if (scene) this.#emit({ type: "warning", message, scene, claim });
    if (!isClaimed) this.#log(`Warning: ${printable(message)}`);
  };

  /** The panel gets each frame's times once, though a run on demand asks on idle turns too. */
  #takeFigures(): FrameFigures {
    const { cpuMs, drawCalls } = this.#lastCost;
    const isNew = this.#lastCost !== this.#graphedCost;
    this.#graphedCost = this.#lastCost;
    if (!isNew) return { cpuFrameMs: undefined, gpuFrameMs: undefined, drawCalls };
    return { cpuFrameMs: cpuMs, gpuFrameMs: this.#renderer.current.gpuFrameMs, drawCalls };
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
    const used = isFree && this.controls.handle(event, this.views, this.#renderer.size);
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
    this.#renderer.renew();
    // A recovery on the same adapter leaves the picture just as it was.
    if (selection.selected === this.#adapter) return this.#log(message);
    this.#adapter = selection.selected;
    this.notify(message);
    describeSelection(selection).forEach(this.#log);
  }
}
