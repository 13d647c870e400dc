import type { WindowSize } from "../../platform/window/mod.ts";
import { RhiError } from "../../rhi/errors.ts";
import type { Link, Runtime } from "../sources/source.ts";
import { FrameClock } from "./frame_clock.ts";
import type { LastingLink } from "./lasting_link.ts";
import { pause } from "./pause.ts";
import { Sleep } from "./sleep.ts";
import { SurfaceFaults } from "./surface_faults.ts";
import type { Frame, RunOptions } from "./types.ts";

/** How often a loop that cannot draw looks at its window. */
const IDLE_POLL_MS = 50;
const FAULT_PAUSE_MS = 10;
/** How often it looks while the display is about to want a frame. */
const PACING_POLL_MS = 1;

export type Draw = (frame: Frame) => unknown;

/** What an app adds to a run. */
export interface RunHooks {
  /** What the next frame must wait for. Events are still handled meanwhile. */
  awaited(): Promise<unknown> | undefined;
  /** Whether the last frame was left out because it would have shown nothing new. */
  wasStill(): boolean;
  /** Called when the screen has lost its picture. */
  onExposed(): void;
  /** Called after each frame that is drawn. The next waits for the result. */
  onDrawn(): Promise<unknown> | undefined;
}

/** How the loop drives its owner's input. */
interface LoopInput {
  /** Delivers the screen's events, and throws what their listeners threw. */
  poll(): void;
  /** Called just before each frame is drawn. */
  beginFrame(): void;
}

/** Draws frames on whichever link is current, and skips those that a fault or a loss spoils. */
export class FrameLoop {
  readonly #faults = new SurfaceFaults();
  readonly #sleep = new Sleep();
  #run: { readonly clock: FrameClock; readonly stop: AbortController } | undefined;

  constructor(
    private readonly link: LastingLink,
    private readonly runtime: Runtime,
    private readonly input: LoopInput,
  ) {}

  async run(draw: Draw, options: RunOptions, hooks?: RunHooks): Promise<void> {
    this.link.throwIfClosed("run the frame loop");
    if (this.#run) {
      throw new RhiError("invalid-state", "Cannot run the frame loop twice at once; stop it first");
    }
    const clock = new FrameClock(options);
    const stop = new AbortController();
    const over = stop.signal;
    if (options.signal?.aborted) stop.abort();
    options.signal?.addEventListener("abort", () => stop.abort(), { signal: over });
    this.#run = { clock, stop };
    over.addEventListener("abort", () => this.wake());
    let interrupts: Disposable | undefined;
    try {
      interrupts = this.runtime.onInterrupt?.(() => this.stop());
      while (!clock.finished && !over.aborted) {
        await this.runtime.beforeFrame(over);
        if (over.aborted) break;
        this.input.poll();
        if (this.link.current.watch?.takeExposure()) hooks?.onExposed();
        const awaited = hooks?.awaited();
        if (awaited) {
          clock.hold();
          await pause(IDLE_POLL_MS, awaited);
        } else if (!over.aborted && await this.#attemptFrame(draw, clock, hooks)) {
          clock.count();
          this.wake();
          await hooks?.onDrawn();
          await this.link.current.device.throttle();
        }
      }
    } finally {
      interrupts?.[Symbol.dispose]();
      // This also stops listening to the caller's signal.
      stop.abort();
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

  /** Leaves the time since the last frame out of the run's time. */
  holdClock(): void {
    this.#run?.clock.hold();
  }

  /** The faults of an old device's surface say nothing about the next. */
  forgetFaults(): void {
    this.#faults.clear();
  }

  /** False if the frame was skipped. */
  async #attemptFrame(draw: Draw, clock: FrameClock, hooks?: RunHooks): Promise<boolean> {
    this.link.throwIfFailed();
    const { current, replacing } = this.link;
    const { device, screen, pacer, watch } = current;
    try {
      const canDraw = !replacing && !device.isLost && this.#followScreen();
      const turn = canDraw ? pacer?.next() ?? "draw" : "hidden";
      if (turn !== "draw") {
        if (turn === "hidden") clock.hold();
        await pause(turn === "soon" ? PACING_POLL_MS : IDLE_POLL_MS, replacing);
        return false;
      }
      const { surface } = this.link;
      this.input.beginFrame();
      await draw(clock.begin(surface));
      if (hooks?.wasStill()) {
        clock.pass();
        pacer?.pass();
        await this.#sleep.rest(watch?.nextEvent());
        return false;
      }
      // Presenting reveals a lost device. Off screen only a later frame would, so the last one is
      // flushed.
      if (clock.isLast && !screen && !surface.closed) await device.flush();
      if (surface.closed || device.isLost || !hasArea(surface)) return false;
      this.#faults.clear();
      this.link.noteFrameFitted();
      return true;
    } catch (error) {
      await this.#remedy(error, current, clock);
      return false;
    }
  }

  /** Makes ready to draw a failed frame again, or throws the error if that would not help. */
  async #remedy(error: unknown, failed: Link, clock: FrameClock): Promise<void> {
    const { link } = this;
    if (link.isOutlived(failed, error)) return;
    if (link.mayFitSoon(failed, error)) {
      link.endFrame();
      clock.hold();
      return await link.reclaim();
    }
    const remedy = this.#faults.remedy(error, performance.now());
    if (remedy === undefined) {
      link.endFrame();
      throw error;
    }
    if (remedy === "new-device") link.recover(failed);
    else if (remedy === "new-surface") link.dropSurface();
    else if (remedy === "rest") clock.hold();
    if (remedy !== "skip") await pause(remedy === "rest" ? IDLE_POLL_MS : FAULT_PAUSE_MS);
  }

  /** Gives the surface the screen's size, as far as the device allows. False if that is empty. */
  #followScreen(): boolean {
    const { surface, current: { screen, device } } = this.link;
    const size = screen?.size;
    if (!size) return hasArea(surface);
    const limit = device.limits.maxTextureDimension2D;
    const width = Math.min(size.width, limit);
    const height = Math.min(size.height, limit);
    if (width !== surface.width || height !== surface.height) {
      surface.resize(width, height);
      this.#faults.clear();
    }
    return hasArea(surface);
  }
}

function hasArea({ width, height }: WindowSize): boolean {
  return width > 0 && height > 0;
}
