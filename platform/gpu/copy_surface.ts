/** A window surface for a GPU that cannot present: frames are read back and copied to the window. */

import type { Rejection } from "../../select/mod.ts";
import { sleep } from "../sleep.ts";
import { type PixelOutput, pixelOutputOf } from "../window/pixel_output.ts";
import type { WindowSize } from "../window/types.ts";
import type { Attached } from "./attach.ts";
import { FrameReader } from "./frame_reader.ts";
import type { SurfaceTarget } from "./types.ts";

const FORMATS: readonly GPUTextureFormat[] = ["bgra8unorm", "rgba8unorm"];
/** Deno's present modes that do not wait for the display. */
const WITHOUT_VSYNC: readonly unknown[] = ["immediate", "mailbox", "auto-no-vsync"];
/** The frame rate on a display that reports none, as virtual ones often do. */
const ASSUMED_HERTZ = 120;

/** Opens a device that knows nothing of the window, and gives it a canvas that shows there. */
export async function attachByCopy(
  window: SurfaceTarget,
  attachHeadless: () => Promise<Attached | Rejection>,
): Promise<Attached | Rejection> {
  const output = await pixelOutputOf(window);
  const result = await attachHeadless();
  if ("code" in result) return result;
  const longest = result.device.limits.maxTextureDimension2D!;
  const fit = (edge: number): number => Math.min(Math.max(edge, 1), longest);
  const { width, height } = window.size;
  const size = { width: fit(width), height: fit(height) };
  return { ...result, canvas: new CopySurface(output, size, await hasViewFormats(result.device)) };
}

/** Through OpenGL, a texture can be viewed only in its own format. */
async function hasViewFormats(device: GPUDevice): Promise<boolean> {
  device.pushErrorScope("validation");
  device.createTexture({
    size: [1, 1],
    format: "bgra8unorm",
    viewFormats: ["bgra8unorm-srgb"],
    usage: GPUTextureUsage.RENDER_ATTACHMENT,
  }).destroy();
  return !await device.popErrorScope();
}

/** Stands in for `Deno.UnsafeWindowSurface`. */
class CopySurface implements Deno.UnsafeWindowSurface {
  width: number;
  height: number;
  readonly #output: PixelOutput;
  readonly #context: GPUCanvasContext;
  readonly #hasViewFormats: boolean;
  #configuration: GPUCanvasConfiguration | undefined;
  /** Made for the first frame of each size and configuration. */
  #target: { readonly texture: GPUTexture; readonly reader: FrameReader } | undefined;
  #acquired = false;
  #nextFrameMs = 0;

  constructor(output: PixelOutput, { width, height }: WindowSize, hasViewFormats: boolean) {
    this.width = width;
    this.height = height;
    this.#output = output;
    this.#hasViewFormats = hasViewFormats;
    this.#context = {
      // Deno's types know only one kind of canvas, though a window's context gives its surface.
      canvas: this as unknown as OffscreenCanvas,
      configure: (configuration) => this.#configure(configuration),
      unconfigure: () => this.#configure(undefined),
      getConfiguration: () => this.#configuration ?? null,
      getCurrentTexture: () => this.#acquire(),
    };
  }

  getContext(id: string): GPUCanvasContext | null {
    return id === "webgpu" ? this.#context : null;
  }

  /** Returns once the frame is in the window. A lost device's frame is dropped. */
  present(): void {
    if (!this.#target || !this.#acquired) return;
    this.#acquired = false;
    const { reader } = this.#target;
    reader.start();
    // Sleeping here lets the GPU finish, so that little time is spent in the reader's wait.
    this.#keepPace();
    reader.finish((pixels) => this.#output.show(pixels));
  }

  #configure(configuration: GPUCanvasConfiguration | undefined): undefined {
    if (configuration && !FORMATS.includes(configuration.format)) {
      throw new TypeError(
        `Cannot present ${configuration.format} frames by copy: use ${FORMATS.join(" or ")}.`,
      );
    }
    this.#dropTarget();
    this.#configuration = configuration && { ...configuration };
  }

  #acquire(): GPUTexture {
    if (!this.#configuration) throw new TypeError("Cannot get a frame: call configure() first.");
    const { width, height } = this;
    const old = this.#target?.texture;
    if (old?.width !== width || old.height !== height) this.#dropTarget();
    if (!this.#target) {
      const { device, format, viewFormats = [] } = this.#configuration;
      const { usage = GPUTextureUsage.RENDER_ATTACHMENT } = this.#configuration;
      const texture = device.createTexture({
        label: "window frame",
        size: [width, height],
        // With one format for all views, the sRGB one that was asked for is the one that is used.
        ...this.#hasViewFormats ? { format, viewFormats } : { format: viewFormats[0] ?? format },
        usage: usage | GPUTextureUsage.COPY_SRC,
      });
      this.#target = { texture, reader: new FrameReader(device, texture) };
    }
    this.#acquired = true;
    return this.#target.texture;
  }

  #dropTarget(): void {
    this.#target?.reader.destroy();
    this.#target?.texture.destroy();
    this.#target = undefined;
    this.#acquired = false;
  }

  /** A copy cannot be timed to the display's refresh, so vsync only keeps to its rate. */
  #keepPace(): void {
    if (WITHOUT_VSYNC.includes(Reflect.get(this.#configuration!, "presentMode"))) return;
    const now = performance.now();
    const dueMs = Math.max(now, this.#nextFrameMs);
    this.#nextFrameMs = dueMs + 1000 / (this.#output.hertz() || ASSUMED_HERTZ);
    sleep(dueMs - now);
  }
}
