import type { NativeWindowHandle } from "../../platform/window/types.ts";
import { WaylandFrames } from "../../platform/window/wayland_frames.ts";
import type { Pacer } from "./pacer.ts";

/** No display is this slow, so a frame that has waited this long is not being shown. */
const HIDDEN_AFTER_MS = 200;

/**
 * Wayland does not tell a window that it is minimised or covered. The compositor just stops asking
 * for frames, and a present with vsync blocks the thread until it asks again. So the frame loop
 * waits for that request itself, where timers and signals still run.
 */
export class WaylandPacer implements Pacer {
  readonly #frames: WaylandFrames;
  /** From the end of the frame, which may itself be slow. */
  #waitingSinceMs: number | undefined;
  #resent = false;
  /** Whether the request still waits for a frame to carry it. */
  #isUnused = false;

  constructor(window: NativeWindowHandle, private readonly vsync: boolean) {
    this.#frames = new WaylandFrames(window);
  }

  next(): "draw" | "soon" | "hidden" {
    const frames = this.#frames;
    if (!frames.pending || this.#isUnused) {
      if (!frames.pending) frames.request();
      this.#isUnused = false;
      this.#waitingSinceMs = undefined;
      this.#resent = false;
      return "draw";
    }
    const now = performance.now();
    this.#waitingSinceMs ??= now;
    if (now - this.#waitingSinceMs < HIDDEN_AFTER_MS) return this.vsync ? "soon" : "draw";
    if (this.#resent) return "hidden";
    // The frame that was to carry the request may have been skipped.
    frames.commit();
    this.#resent = true;
    return "soon";
  }

  pass(): void {
    this.#isUnused = true;
  }
}
