import { isWindowEvent, type PortEvent } from "../../platform/window/input_events.ts";
import type { Window, WindowSize } from "../../platform/window/mod.ts";
import type { Device, Leak, Surface } from "../../rhi/mod.ts";
import type { SelectionReport } from "../../select/mod.ts";
import { InputHub } from "../input/hub.ts";
import type { GpuOptions } from "../sources/options.ts";
import { checkedSize, type Link, type Screen, type Source } from "../sources/source.ts";
import { type Draw, FrameLoop, type RunHooks } from "./frame_loop.ts";
import { LastingLink } from "./lasting_link.ts";
import { type EventOf, Listeners } from "./listeners.ts";
import type { DeviceEvent, Gpu, GpuEvent, RunOptions } from "./types.ts";

/** Joins a lasting link and its frame loop to their listeners, and passes on what those throw. */
export class LastingGpu implements Gpu {
  readonly events = new Listeners<GpuEvent>();
  readonly input = new InputHub((error) => this.noteListenerError(error));
  readonly #link: LastingLink;
  readonly #loop: FrameLoop;
  /** What listeners have thrown, and no caller has yet been told. */
  readonly #listenerErrors: unknown[] = [];

  static async open(source: Source, options: GpuOptions): Promise<LastingGpu> {
    const { escapeStops = true } = options;
    const size = checkedSize(options.size);
    const gpu = new LastingGpu(source, await source.open(), size);
    gpu.input.unclaimed.on("keydown", ({ key }) => {
      if (key === "Escape" && escapeStops) gpu.stop();
    });
    return gpu;
  }

  private constructor(readonly source: Source, first: Link, size: WindowSize) {
    this.#link = new LastingLink(source, first, size, (event) => this.#announce(event));
    this.#loop = new FrameLoop(this.#link, source.runtime, {
      poll: () => this.#poll(),
      beginFrame: () => this.input.beginFrame(),
    });
    this.input.attach(first.screen?.input);
  }

  get device(): Device {
    return this.#link.current.device;
  }

  get surface(): Surface {
    return this.#link.surface;
  }

  get window(): Window | undefined {
    return this.#link.current.window;
  }

  get screen(): Screen | undefined {
    return this.#link.current.screen;
  }

  get selection(): SelectionReport {
    return this.source.selection;
  }

  get recoveries(): number {
    return this.#link.recoveries;
  }

  on<Type extends GpuEvent["type"]>(
    type: Type,
    listener: (event: EventOf<GpuEvent, Type>) => void,
  ): () => void {
    return this.events.on(type, listener);
  }

  run(draw: Draw, options: RunOptions = {}, hooks?: RunHooks): Promise<void> {
    return this.#loop.run(draw, options, hooks);
  }

  stop(): void {
    this.#loop.stop();
  }

  /** Ends the sleep of a run that has nothing to draw. */
  wake(): void {
    this.#loop.wake();
  }

  async ready(): Promise<void> {
    await this.#link.ready();
    this.#throwListenerErrors();
  }

  /** Does work outside the frame loop, and again on the next device if this one is lost. */
  async persist<T>(work: () => T | Promise<T>): Promise<T> {
    const link = this.#link;
    while (true) {
      await this.ready();
      link.throwIfClosed("use the GPU");
      const { current } = link;
      try {
        return await work();
      } catch (error) {
        if (link.mayFitSoon(current, error)) await link.reclaim();
        else if (!link.isOutlived(current, error)) throw error;
      }
    }
  }

  async switchTo(index: number): Promise<void> {
    await this.ready();
    await this.#link.switchTo(index);
    this.#throwListenerErrors();
  }

  /** Rejects the adapter for a cause and moves to the next best, where the source has a choice. */
  abandon(cause: string): Promise<void> {
    return this.#link.abandon(cause);
  }

  /** Passes on an event that a screen delivers by itself. True if it was used. */
  receive(event: PortEvent): boolean {
    const used = this.#receive(event);
    this.#throwListenerErrors();
    return used;
  }

  /** Keeps a listener's error for the next caller, unless it says only that a device has gone. */
  noteListenerError(error: unknown): void {
    if (!this.#link.isOutlived(this.#link.current, error)) this.#listenerErrors.push(error);
  }

  async close(): Promise<Leak[]> {
    if (this.#link.isClosed) return [];
    this.stop();
    try {
      await this.#link.close();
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
    this.#throwListenerErrors();
  }

  #receive(event: PortEvent): boolean {
    this.wake();
    if (event.type === "close") this.stop();
    if (event.type === "restore") this.#loop.holdClock();
    const used = this.input.receive(event);
    if (isWindowEvent(event)) this.#emit(event);
    return used;
  }

  #announce(event: DeviceEvent): void {
    this.input.attach(this.screen?.input);
    this.#loop.forgetFaults();
    this.#emit(event);
  }

  #emit(event: GpuEvent): void {
    this.events.emit(event, (error) => this.noteListenerError(error));
  }

  #throwListenerErrors(): void {
    if (this.#listenerErrors.length === 0) return;
    const errors = this.#listenerErrors.splice(0);
    throw errors.length === 1 ? errors[0] : new AggregateError(errors, "Several listeners threw");
  }
}
