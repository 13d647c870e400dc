import type { Window } from "../../platform/window/mod.ts";
import { refreshRate } from "../../platform/window/refresh_rate.ts";
import { sdlWindowOf } from "../../platform/window/window.ts";
import { pause } from "../loop/pause.ts";
import { yieldToEventLoop } from "../sources/event_loop.ts";
import { WaylandPacer } from "../sources/wayland_pacer.ts";

/** How often a window that is out of sight is polled. */
const HIDDEN_POLL_MS = 50;
/** For a display that does not tell its rate. */
const USUAL_HERTZ = 60;

/** `requestAnimationFrame`, and the loop behind it, which also polls the window. */
export class AnimationFrames {
  readonly #callbacks = new Map<number, (nowMs: number) => void>();
  #lastId = 0;
  #stopped = false;

  constructor(private readonly window: Window) {}

  readonly request = (callback: (nowMs: number) => void): number => {
    this.#callbacks.set(++this.#lastId, callback);
    return this.#lastId;
  };

  readonly cancel = (id: number): void => void this.#callbacks.delete(id);

  stop(): void {
    this.#stopped = true;
  }

  /** Runs until `stop`, which `poll` may call. `present` gives false if nothing was drawn. */
  async run(poll: () => void, present: () => boolean): Promise<void> {
    const { window } = this;
    const { nativeHandle } = window;
    const pacer = nativeHandle.system === "wayland"
      ? new WaylandPacer(nativeHandle, true)
      : undefined;
    let presented = true;
    let dueMs = 0;
    while (true) {
      const earlyMs = dueMs - performance.now();
      await (earlyMs >= 1 ? pause(earlyMs) : yieldToEventLoop());
      if (!this.#stopped) poll();
      if (this.#stopped) return;
      let turn = window.minimized ? "hidden" : "draw";
      // Wayland says when to draw next only in answer to a frame that was presented.
      if (turn === "draw" && presented && pacer) turn = pacer.next();
      if (turn !== "draw") {
        await pause(turn === "soon" ? 1 : HIDDEN_POLL_MS);
        continue;
      }
      // Slightly faster than the display, so that vsync sets the pace wherever there is one.
      const periodMs = 1000 / ((refreshRate(sdlWindowOf(window)!) || USUAL_HERTZ) + 1);
      dueMs = Math.max(dueMs + periodMs, performance.now() + periodMs / 2);
      await this.#call(performance.now());
      if (this.#stopped) return;
      presented = present();
    }
  }

  async #call(nowMs: number): Promise<void> {
    const lastId = this.#lastId;
    for (const [id, callback] of this.#callbacks) {
      if (id > lastId || this.#stopped) break;
      this.#callbacks.delete(id);
      try {
        callback(nowMs);
      } catch (error) {
        reportError(error);
      }
      // Code that awaits a promise which the callback resolves must run in this frame too.
      await new Promise((resolve) => setImmediate(resolve));
    }
  }
}
