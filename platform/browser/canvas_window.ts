import { PlatformError } from "../error.ts";
import type { WindowEvent } from "../window/events.ts";
import type { PortEvent } from "../window/input_events.ts";
import type { WindowSize } from "../window/types.ts";
import { CanvasInput } from "./canvas_input.ts";
import { type CanvasElement, page, type PageCanvas, type ResizeEntry } from "./dom.ts";

/** A canvas in the role of a window. The page lays it out; this measures it and reports its input. */
export class CanvasWindow {
  readonly input: CanvasInput;
  readonly #stop = new AbortController();
  #take: (event: PortEvent) => boolean = () => false;
  #layout: ResizeEntry;
  #reported = "";

  /** Call it only once WebGPU is known to exist, since it takes the canvas's WebGPU context. */
  constructor(canvas: CanvasElement) {
    if (typeof canvas?.getContext !== "function" || !canvas.style) {
      const found = String(canvas);
      throw new PlatformError("invalid-argument", `Cannot draw on ${found}: give a <canvas>.`);
    }
    if (!canvas.getContext("webgpu")) {
      throw new PlatformError(
        "invalid-argument",
        "Cannot draw on this canvas: it already has a 2D or WebGL context. Give a fresh one.",
      );
    }
    const { style, tabIndex } = canvas;
    const { contain, containIntrinsicSize } = style;
    // A canvas that CSS does not size takes its size from its pixels, and would grow every frame.
    style.containIntrinsicSize = `${canvas.width}px ${canvas.height}px`;
    style.contain = "size";
    canvas.tabIndex = Math.max(0, tabIndex);

    this.#layout = { contentRect: { width: canvas.clientWidth, height: canvas.clientHeight } };
    const observer = new page.ResizeObserver((entries) => this.#layout = entries.at(-1)!);
    observer.observe(canvas);
    const { signal } = this.#stop;
    const { document } = page;
    const take = (event: PortEvent): boolean => this.#take(event);
    this.input = new CanvasInput(canvas as PageCanvas, take, () => this.poll(), signal);
    const reportVisibility = (): void =>
      void this.#take({ type: document.hidden ? "minimize" : "restore" });
    document.addEventListener("visibilitychange", reportVisibility, { signal });
    signal.addEventListener("abort", () => {
      observer.disconnect();
      Object.assign(style, { contain, containIntrinsicSize });
      canvas.tabIndex = tabIndex;
    });
    this.#reported = JSON.stringify([this.size, this.scale]);
  }

  /**
   * Passes input to `take` as it happens. The browser ignores an event for which that returns true.
   */
  listen(take: (event: PortEvent) => boolean): void {
    this.#take = take;
  }

  /** Physical pixels per CSS pixel. */
  get scale(): number {
    return page.devicePixelRatio;
  }

  /** Its size in physical pixels; 0x0 while it is not displayed. */
  get size(): WindowSize {
    const { contentRect, devicePixelContentBoxSize: [exact] = [] } = this.#layout;
    // The exact size says which way the browser rounded, but is stale after a change of scale.
    const edge = (css: number, physical = Infinity): number =>
      Math.abs(physical - css * this.scale) <= 1 ? physical : Math.round(css * this.scale);
    return {
      width: edge(contentRect.width, exact?.inlineSize),
      height: edge(contentRect.height, exact?.blockSize),
    };
  }

  /** A `resize` if the size or the scale has changed. Call it before each frame. */
  poll(): readonly WindowEvent[] {
    const { size, scale } = this;
    const now = JSON.stringify([size, scale]);
    if (now === this.#reported) return [];
    this.#reported = now;
    return [{ type: "resize", ...size, scale }];
  }

  /** Leaves the canvas as it was found. */
  close(): void {
    this.#stop.abort();
  }
}
