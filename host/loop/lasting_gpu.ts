import { isWindowEvent, type PortEvent } from "../../platform/window/input_events.ts";
import type { Window, WindowSize } from "../../platform/window/mod.ts";
import { RhiError } from "../../rhi/errors.ts";
import type { Device, Leak, Surface } from "../../rhi/mod.ts";
import { isOutOfMemory } from "../../rhi/out_of_memory.ts";
import type { SelectionReport } from "../../select/mod.ts";
import { InputHub } from "../input/hub.ts";
import type { GpuOptions } from "../sources/options.ts";
import { checkedSize, type Link, type Screen, type Source } from "../sources/source.ts";
import { FrameClock } from "./frame_clock.ts";
import { type EventOf, Listeners } from "./listeners.ts";
import { pause } from "./pause.ts";
import { Sleep } from "./sleep.ts";
import { SurfaceFaults } from "./surface_faults.ts";
import type { DeviceEvent, Frame, Gpu, GpuEvent, RunOptions } from "./types.ts";

/** How often a loop that cannot draw looks at its window. */
const IDLE_POLL_MS = 50;
const FAULT_PAUSE_MS = 10;
/** How often it looks while the display is about to want a frame. */
const PACING_POLL_MS = 1;
/** The pauses before each new try, when memory runs out just after a recovery. */
const RECLAIM_PAUSES_MS = [20, 100, 400, 1500];

type Draw = (frame: Frame) => unknown;

interface RunHooks {
  /** What the next frame must wait for. Events are still handled meanwhile. */
  awaited(): Promise<unknown> | undefined;
  /** Whether the last frame was left out because it would have shown nothing new. */
  wasStill(): boolean;
  /** Called when the screen has lost its picture. */
  onExposed(): void;
  /** Called after each frame that is drawn. The next waits for the result. */
  onDrawn(): Promise<unknown> | undefined;
}

/** A device that is replaced when it is lost or unwanted, and the frame loop over it. */
export class LastingGpu implements Gpu {
  readonly events = new Listeners<GpuEvent>();
  readonly input = new InputHub((error) => this.noteListenerError(error));
  recoveries = 0;
  readonly #faults = new SurfaceFaults();
  readonly #sleep = new Sleep();
  #link!: Link;
  #surface: Surface | undefined;
  /** The size of a surface that has no screen to follow. */
  #size: WindowSize;
  /** Resolves when the replacements under way have ended. It never rejects. */
  #replacing: Promise<void> | undefined;
  /** Set when recovery has failed, after which there is no device. */
  #failure: { readonly error: unknown } | undefined;
  /** What listeners have thrown, and no caller has yet been told. */
  readonly #listenerErrors: unknown[] = [];
  #run: { readonly clock: FrameClock; readonly stop: AbortController } | undefined;
  /** Those that are left. A frame that fits shows that the lost device's memory has come back. */
  #reclaimPausesMs: number[] = [];
  #closed = false;

  static async open(source: Source, options: GpuOptions): Promise<LastingGpu> {
    const gpu = new LastingGpu(source, options);
    gpu.#adopt(await source.open());
    return gpu;
  }

  private constructor(readonly source: Source, { size, escapeStops = true }: GpuOptions) {
    this.#size = checkedSize(size);
    this.input.unclaimed.on("keydown", ({ key }) => {
      if (key === "Escape" && escapeStops) this.stop();
    });
  }

  get device(): Device {
    return this.#link.device;
  }

  /** Made on first use, so that the frame loop meets a fault in making it. */
  get surface(): Surface {
    return this.#surface ??= this.#link.createSurface(this.#size);
  }

  get window(): Window | undefined {
    return this.#link.window;
  }

  get screen(): Screen | undefined {
    return this.#link.screen;
  }

  get selection(): SelectionReport {
    return this.source.selection;
  }

  on<Type extends GpuEvent["type"]>(
    type: Type,
    listener: (event: EventOf<GpuEvent, Type>) => void,
  ): () => void {
    return this.events.on(type, listener);
  }

  async run(draw: Draw, options: RunOptions = {}, hooks?: RunHooks): Promise<void> {
    this.#checkOpen("run the frame loop");
    if (this.#run) {
      throw new RhiError("invalid-state", "Cannot run the frame loop twice at once; stop it first");
    }
    const clock = new FrameClock(options);
    const stop = new AbortController();
    const { runtime } = this.source;
    const over = AbortSignal.any([stop.signal, options.signal ?? stop.signal]);
    this.#run = { clock, stop };
    over.addEventListener("abort", () => this.wake());
    try {
      using _interrupt = runtime.onInterrupt?.(() => this.stop());
      while (!clock.finished && !over.aborted) {
        await runtime.beforeFrame(over);
        if (!over.aborted) this.#poll();
        if (this.#link.watch?.takeExposure()) hooks?.onExposed();
        this.#throwListenerErrors();
        const awaited = hooks?.awaited();
        if (awaited) {
          clock.hold();
          await pause(IDLE_POLL_MS, awaited);
        } else if (!over.aborted && await this.#attemptFrame(draw, clock, hooks)) {
          clock.count();
          this.wake();
          await hooks?.onDrawn();
          await this.device.throttle();
        }
      }
    } finally {
      this.#run = undefined;
    }
  }

  stop(): void {
    this.#run?.stop.abort();
  }

  /** Ends the sleep of a run that has nothing to draw. */
  wake(): void {
    this.#sleep.wake();
  }

  async ready(): Promise<void> {
    while (true) {
      this.#checkOpen("wait for the GPU");
      if (this.#failure) throw this.#failure.error;
      if (this.device.isLost && !this.#replacing) this.#recover(this.#link);
      if (!this.#replacing) return this.#throwListenerErrors();
      await this.#replacing;
    }
  }

  /** Does work outside the frame loop, and again on the next device if this one is lost. */
  async persist<T>(work: () => T | Promise<T>): Promise<T> {
    while (true) {
      await this.ready();
      this.#checkOpen("use the GPU");
      const link = this.#link;
      try {
        return await work();
      } catch (error) {
        if (this.#mayFitSoon(link, error)) await this.#reclaim();
        else if (!this.#isOutlived(link, error)) throw error;
      }
    }
  }

  async switchTo(index: number): Promise<void> {
    await this.ready();
    await this.#inTurn(async () => {
      if (index === this.selection.selected) return;
      const link = await this.source.switchTo(index);
      this.#replace(link, "switched", `Switched to ${this.#adapterName()}.`);
      this.#throwListenerErrors();
    });
  }

  /** Rejects the adapter for a cause and moves to the next best, where the source has a choice. */
  abandon(cause: string): Promise<void> {
    const old = this.#link;
    return this.#inTurn(async () => {
      const link = old === this.#link && !this.#closed && await this.source.abandon?.(cause);
      if (link) this.#replace(link, "switched", link.change ?? cause);
    });
  }

  /** Passes on an event that a screen delivers by itself. True if it was used. */
  receive(event: PortEvent): boolean {
    const used = this.#receive(event);
    this.#throwListenerErrors();
    return used;
  }

  /** Keeps a listener's error for the next caller, unless it says only that a device has gone. */
  noteListenerError(error: unknown): void {
    if (!this.#isOutlived(this.#link, error)) this.#listenerErrors.push(error);
  }

  async close(): Promise<Leak[]> {
    if (this.#closed) return [];
    this.#closed = true;
    this.stop();
    await this.#replacing;
    try {
      this.#surface?.close();
      const leaks = await this.device.close();
      this.#throwListenerErrors();
      return leaks;
    } finally {
      this.input.attach(undefined);
      this.source.close();
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  #poll(): void {
    const { screen } = this;
    (screen?.input ?? screen)?.poll().forEach((event) => this.#receive(event));
  }

  #receive(event: PortEvent): boolean {
    this.wake();
    if (event.type === "close") this.stop();
    if (event.type === "restore") this.#run?.clock.hold();
    const used = this.input.receive(event);
    if (isWindowEvent(event)) this.#emit(event);
    return used;
  }

  /** False if the frame was skipped. */
  async #attemptFrame(draw: Draw, clock: FrameClock, hooks?: RunHooks): Promise<boolean> {
    if (this.#failure) throw this.#failure.error;
    const link = this.#link;
    try {
      const canDraw = !this.#replacing && !link.device.isLost && this.#followScreen();
      const turn = canDraw ? link.pacer?.next() ?? "draw" : "hidden";
      if (turn !== "draw") {
        if (turn === "hidden") clock.hold();
        await pause(turn === "soon" ? PACING_POLL_MS : IDLE_POLL_MS, this.#replacing);
        return false;
      }
      const { surface } = this;
      this.input.beginFrame();
      await draw(clock.begin(surface));
      if (hooks?.wasStill()) {
        clock.pass();
        link.pacer?.pass();
        await this.#sleep.rest(link.watch?.nextEvent());
        return false;
      }
      // Presenting reveals a lost device. Off screen only a later frame would, so the last one is
      // flushed.
      if (clock.isLast && !link.screen && !surface.closed) await link.device.flush();
      if (surface.closed || link.device.isLost || !hasArea(surface)) return false;
      this.#faults.clear();
      this.#reclaimPausesMs.length = 0;
      return true;
    } catch (error) {
      if (this.#isOutlived(link, error)) return false;
      if (this.#mayFitSoon(link, error)) {
        this.#endFrame();
        clock.hold();
        await this.#reclaim();
        return false;
      }
      const remedy = this.#faults.remedy(error, performance.now());
      if (remedy === undefined) {
        this.#endFrame();
        throw error;
      }
      if (remedy === "new-device") this.#recover(link);
      else if (remedy === "new-surface") this.#dropSurface();
      else if (remedy === "rest") clock.hold();
      if (remedy !== "skip") await pause(remedy === "rest" ? IDLE_POLL_MS : FAULT_PAUSE_MS);
      return false;
    }
  }

  /** Hands back a frame that a failed `draw` left acquired, so that another run can start. */
  #endFrame(): void {
    try {
      this.#surface?.present();
    } catch {
      // There was none, or it has been dropped.
    }
  }

  /** Gives the surface the screen's size, as far as the device allows. False if that is empty. */
  #followScreen(): boolean {
    const { surface } = this;
    const size = this.screen?.size;
    if (!size) return hasArea(surface);
    const limit = this.device.limits.maxTextureDimension2D;
    const width = Math.min(size.width, limit);
    const height = Math.min(size.height, limit);
    if (width !== surface.width || height !== surface.height) {
      surface.resize(width, height);
      this.#faults.clear();
    }
    return hasArea(surface);
  }

  #dropSurface(): void {
    const surface = this.#surface;
    if (!surface) return;
    this.#surface = undefined;
    this.#size = { width: surface.width, height: surface.height };
    surface.close();
  }

  #adopt(link: Link): void {
    this.#link = link;
    this.input.attach(link.screen?.input);
    this.#faults.clear();
    link.device.lost.then(() => this.#recover(link));
  }

  /** Starts to replace a link, unless an earlier replacement in the queue has done so. */
  #recover(link: Link): void {
    this.#inTurn(async () => {
      if (link !== this.#link || this.#failure || this.#closed) return;
      const what = link.device.isLost ? "The GPU device was lost" : "The window's surface failed";
      try {
        // The old device goes first: the GPU may not have room for two.
        this.#dropSurface();
        link.destroy();
        const { cause } = await link.device.lost;
        const next = await this.source.recover({ outOfMemory: isOutOfMemory(cause) });
        this.recoveries++;
        this.#reclaimPausesMs = this.source.reclaim ? [...RECLAIM_PAUSES_MS] : [];
        this.#replace(next, "lost", next.change ?? `${what}; recovered on ${this.#adapterName()}.`);
      } catch (error) {
        this.#failure = { error };
      }
    });
  }

  #replace(link: Link, cause: DeviceEvent["cause"], message: string): void {
    const old = this.#link;
    this.#dropSurface();
    this.#adopt(link);
    // The old device stays unclosed, so that its handles answer "device-lost".
    old.destroy();
    if (old.screen !== link.screen) old.screen?.close();
    if (!this.#closed) this.#emit({ type: "device", cause, device: link.device, message });
  }

  /** A listener's "device-lost" error is dropped, since a `device` event will follow. */
  #emit(event: GpuEvent): void {
    this.events.emit(event, (error) => this.noteListenerError(error));
  }

  #throwListenerErrors(): void {
    if (this.#listenerErrors.length === 0) return;
    const errors = this.#listenerErrors.splice(0);
    throw errors.length === 1 ? errors[0] : new AggregateError(errors, "Several listeners threw");
  }

  /** Whether an error says only that a link's device has gone. */
  #isOutlived(link: Link, error: unknown): boolean {
    // What did not fit on that device would not fit on the next.
    if (isOutOfMemory(error)) return false;
    return error instanceof RhiError && (link.device.isLost || link !== this.#link);
  }

  /** Whether memory ran out while a lost device may still hold some. */
  #mayFitSoon(link: Link, error: unknown): boolean {
    return isOutOfMemory(error) && !link.device.isLost && this.#reclaimPausesMs.length > 0;
  }

  async #reclaim(): Promise<void> {
    await pause(this.#reclaimPausesMs.shift()!);
    await this.source.reclaim?.();
  }

  /** Runs replacements one after another. No frame is drawn meanwhile. */
  #inTurn(replace: () => Promise<void>): Promise<void> {
    const result = (this.#replacing ?? Promise.resolve()).then(replace);
    const settled: Promise<void> = result.catch(() => {}).then(() => {
      if (this.#replacing === settled) this.#replacing = undefined;
    });
    this.#replacing = settled;
    return result;
  }

  #adapterName(): string {
    const { adapters, selected } = this.selection;
    return adapters.find(({ index }) => index === selected)?.name ?? "a new device";
  }

  #checkOpen(action: string): void {
    if (this.#closed) throw new RhiError("device-closed", `Cannot ${action}: it has been closed`);
  }
}

function hasArea({ width, height }: WindowSize): boolean {
  return width > 0 && height > 0;
}
