/** A window surface with the interface of a canvas, as WebGPU code and libraries expect. */

import { sleep } from "../sleep.ts";
import { SpareFrame } from "./spare_frame.ts";
import { isOutOfSight, rulesOf } from "./surface_rules.ts";
import type { SurfaceTarget } from "./types.ts";

/** How often a window that is out of sight is offered a frame. */
const OUT_OF_SIGHT_MS = 50;

/**
 * A canvas that shows in a window. Between frames it follows the window's size, and dispatches
 * `resize`. Setting `width` or `height` works as on a web page.
 */
export interface WindowCanvas extends EventTarget {
  /** The width of the drawing buffer in physical pixels; never 0. */
  width: number;
  /** The height of the drawing buffer in physical pixels; never 0. */
  height: number;
  /** The window's width. */
  readonly clientWidth: number;
  /** The window's height. */
  readonly clientHeight: number;
  /** Ignored; libraries written for the web set it. */
  readonly style: Record<string, string>;
  /** The context to configure with the device. */
  getContext(id: "webgpu"): GPUCanvasContext;
  /**
   * Shows the frame, which a browser would do by itself. Without a new frame it does nothing. If
   * the window is out of sight it sleeps briefly, and the last frame is shown once the window is
   * back.
   */
  present(): void;
}

/** Wraps a surface, so that it follows its window within the device's texture limit. */
export function windowCanvas(
  surface: Deno.UnsafeWindowSurface,
  window: SurfaceTarget,
  longestEdge: number,
): WindowCanvas {
  return new SurfaceCanvas(surface, window, longestEdge);
}

class SurfaceCanvas extends EventTarget implements WindowCanvas {
  readonly style: Record<string, string> = {};
  clientWidth: number;
  clientHeight: number;
  readonly #surface: Deno.UnsafeWindowSurface;
  readonly #window: SurfaceTarget;
  readonly #longestEdge: number;
  readonly #acquireFromSurface: () => GPUTexture;
  /** Only on an API whose own frames cannot always be handed out. */
  readonly #spare: SpareFrame | undefined;
  /** Which texture the program is drawing to, if any. */
  #frame: "own" | "spare" | undefined;
  /** The timer of the next attempt to show a frame that was drawn out of sight. */
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(surface: Deno.UnsafeWindowSurface, window: SurfaceTarget, longestEdge: number) {
    super();
    this.#surface = surface;
    this.#window = window;
    this.#longestEdge = longestEdge;
    this.clientWidth = surface.width;
    this.clientHeight = surface.height;

    const context = this.getContext("webgpu");
    const { framesOnlyInSight, oldFramesBlockResize } = rulesOf(surface);
    if (framesOnlyInSight || oldFramesBlockResize) this.#spare = new SpareFrame(context);
    this.#acquireFromSurface = context.getCurrentTexture.bind(context);
    context.getCurrentTexture = (): GPUTexture => this.#nextFrame();
  }

  get width(): number {
    this.#follow();
    return this.#surface.width;
  }

  set width(pixels: number) {
    this.#resize("width", pixels);
  }

  get height(): number {
    this.#follow();
    return this.#surface.height;
  }

  set height(pixels: number) {
    this.#resize("height", pixels);
  }

  getContext(id: "webgpu"): GPUCanvasContext {
    return this.#surface.getContext(id) as GPUCanvasContext;
  }

  present(): void {
    // No display paces a window that is out of sight, and its program would draw without pause.
    if (!this.#show()) sleep(OUT_OF_SIGHT_MS);
    this.#follow();
  }

  #nextFrame(): GPUTexture {
    clearTimeout(this.#retry);
    // Where old frames block a resize, the program gets a spare texture, since it may keep its
    // views.
    const wantsSpare = rulesOf(this.#surface).oldFramesBlockResize || this.#frame === "spare";
    const own = wantsSpare ? undefined : this.#acquire();
    const spare = own ? undefined : this.#spare?.take(this.#surface.width, this.#surface.height);
    // With neither, the context is not configured, and the surface throws the error for that.
    const texture = own ?? spare ?? this.#acquireFromSurface();
    this.#frame = spare ? "spare" : "own";
    return texture;
  }

  /** The window's own frame; undefined while the window is out of sight. */
  #acquire(): GPUTexture | undefined {
    try {
      return this.#acquireFromSurface();
    } catch (error) {
      if (isOutOfSight(error)) return undefined;
      // A browser never reports a surface as out of date, so no web code handles that.
      const { width } = this.#surface;
      this.#surface.width = width;
      return this.#acquireFromSurface();
    }
  }

  /** Presents the acquired frame, if there is one. False if the window is out of sight. */
  #show(): boolean {
    const frame = this.#frame;
    this.#frame = undefined;
    if (frame === "spare") return this.#showSpare();
    if (frame) this.#surface.present();
    return true;
  }

  #showSpare(): boolean {
    const spare = this.#spare;
    if (!spare || spare.isEmpty) return true;
    const frame = this.#acquire();
    if (frame) {
      spare.copyTo(frame);
      this.#surface.present();
      return true;
    }
    // A program that draws only on changes would otherwise leave its window blank.
    this.#retry = setTimeout(() => {
      try {
        this.#showSpare();
      } catch {
        // The device has gone, and the frame with it.
      }
    }, OUT_OF_SIGHT_MS);
    Deno.unrefTimer(this.#retry);
    return false;
  }

  /** Takes the window's size if it has changed. A minimised window keeps the last one. */
  #follow(): void {
    const { width, height } = this.#window.size;
    if (
      this.#frame || width === 0 || (width === this.clientWidth && height === this.clientHeight)
    ) return;
    [this.clientWidth, this.clientHeight] = [width, height];
    [this.width, this.height] = [width, height];
    this.dispatchEvent(new Event("resize"));
  }

  /** Each assignment to a surface rebuilds its swapchain, even one that changes nothing. */
  #resize(edge: "width" | "height", pixels: number): void {
    const fitted = Math.min(Math.max(Math.floor(pixels) || 1, 1), this.#longestEdge);
    if (fitted === this.#surface[edge]) return;
    // Deno cannot rebuild a swapchain while one of its images is acquired.
    this.#show();
    this.#surface[edge] = fitted;
  }
}
