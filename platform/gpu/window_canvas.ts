/** A window surface dressed as the canvas that WebGPU code and libraries expect. */

import type { SurfaceTarget } from "./types.ts";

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
  /** Shows the frame, which a browser would do by itself. Without a new frame it does nothing. */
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
  #frame: GPUTexture | undefined;

  constructor(surface: Deno.UnsafeWindowSurface, window: SurfaceTarget, longestEdge: number) {
    super();
    this.#surface = surface;
    this.#window = window;
    this.#longestEdge = longestEdge;
    this.clientWidth = surface.width;
    this.clientHeight = surface.height;

    const context = this.getContext("webgpu");
    const acquire = context.getCurrentTexture.bind(context);
    context.getCurrentTexture = (): GPUTexture => {
      try {
        return this.#frame = acquire();
      } catch {
        // A browser never reports a surface as out of date, so no web code handles that.
        surface.width = this.#surface.width;
        return this.#frame = acquire();
      }
    };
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
    if (this.#frame) this.#surface.present();
    this.#frame = undefined;
    this.#follow();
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
    // Deno cannot rebuild a swapchain while one of its images is out.
    if (this.#frame) this.#surface.present();
    this.#frame = undefined;
    this.#surface[edge] = fitted;
  }
}
