/**
 * A canvas's WebGPU context as a page has it: a drawing buffer of the canvas's own size and format,
 * which can be drawn to at any time and is stretched over the window.
 */

import type { WindowCanvas } from "../gpu/window_canvas.ts";
import code from "./stretch.wgsl" with { type: "text" };

const WINDOW_FORMAT = "bgra8unorm";
const FORMATS: readonly string[] = ["bgra8unorm", "rgba8unorm", "rgba16float"];

/** The window's side: it shows the picture of whichever context drew last. */
export class Compositor {
  readonly #context: GPUCanvasContext;
  readonly #pipeline: GPURenderPipeline;
  readonly #sampler: GPUSampler;
  #picture: { readonly texture: GPUTexture; readonly group: GPUBindGroup } | undefined;
  /** Whether the window lacks the latest picture. */
  #isStale = false;
  /** Counts the frames shown, so that a context knows when its next one starts. */
  frame = 0;

  constructor(readonly device: GPUDevice, private readonly surface: WindowCanvas) {
    this.#context = surface.getContext("webgpu");
    this.#context.configure({ device, format: WINDOW_FORMAT, alphaMode: "opaque" });
    const module = device.createShaderModule({ label: "stretch", code });
    this.#pipeline = device.createRenderPipeline({
      layout: "auto",
      vertex: { module },
      fragment: { module, targets: [{ format: WINDOW_FORMAT }] },
    });
    this.#sampler = device.createSampler({ magFilter: "linear", minFilter: "linear" });
  }

  /** Makes a texture the next picture. The one that it replaces is destroyed. */
  take(texture: GPUTexture): void {
    this.#isStale = true;
    if (texture === this.#picture?.texture) return;
    this.#picture?.texture.destroy();
    const group = this.device.createBindGroup({
      layout: this.#pipeline.getBindGroupLayout(0),
      entries: [
        { binding: 0, resource: texture.createView() },
        { binding: 1, resource: this.#sampler },
      ],
    });
    this.#picture = { texture, group };
  }

  holds(texture: GPUTexture): boolean {
    return texture === this.#picture?.texture;
  }

  /** For a window that has lost its picture, as by a resize. */
  showAgain(): void {
    this.#isStale = true;
  }

  /** False if there was nothing new to show. */
  present(): boolean {
    if (!this.#isStale || !this.#picture) return false;
    this.#isStale = false;
    this.frame++;
    try {
      this.#stretch(this.#picture.group);
      return true;
    } catch (error) {
      // A page learns of a lost device only through `device.lost`.
      if (/device is lost/i.test(String(error))) return false;
      throw error;
    }
  }

  #stretch(picture: GPUBindGroup): void {
    // Reading the size makes the surface follow the window.
    void this.surface.width;
    const encoder = this.device.createCommandEncoder();
    const pass = beginClearedPass(encoder, this.#context.getCurrentTexture());
    pass.setPipeline(this.#pipeline);
    pass.setBindGroup(0, picture);
    pass.draw(3);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
    this.surface.present();
  }
}

/** What `canvas.getContext("webgpu")` gives. */
export class CanvasContext implements GPUCanvasContext {
  readonly canvas: OffscreenCanvas;
  readonly #compositor: Compositor;
  #configuration: GPUCanvasConfiguration | null = null;
  #texture: GPUTexture | undefined;
  #frame = 0;

  constructor(canvas: { readonly width: number; readonly height: number }, compositor: Compositor) {
    // Deno's types know only one kind of canvas.
    this.canvas = canvas as OffscreenCanvas;
    this.#compositor = compositor;
  }

  configure(configuration: GPUCanvasConfiguration): undefined {
    if (!FORMATS.includes(configuration.format)) {
      const formats = FORMATS.join(", ");
      throw new TypeError(`Cannot configure a canvas as ${configuration.format}: use ${formats}.`);
    }
    if (configuration.device !== this.#compositor.device) {
      throw new TypeError(
        "Cannot configure a canvas with that device: use the one from openDevice.",
      );
    }
    const defaults = { usage: GPUTextureUsage.RENDER_ATTACHMENT, viewFormats: [] };
    const given = Object.entries(configuration).filter(([, value]) => value !== undefined);
    this.#configuration = { ...defaults, ...Object.fromEntries(given) as GPUCanvasConfiguration };
    this.#texture = undefined;
  }

  unconfigure(): undefined {
    this.#configuration = null;
  }

  getConfiguration(): GPUCanvasConfiguration | null {
    return this.#configuration;
  }

  getCurrentTexture(): GPUTexture {
    if (!this.#configuration) {
      throw new DOMException("Cannot get a frame: call configure() first.", "InvalidStateError");
    }
    const compositor = this.#compositor;
    const { device, format, viewFormats, usage = 0 } = this.#configuration;
    const width = Math.max(1, this.canvas.width);
    const height = Math.max(1, this.canvas.height);
    let texture = this.#texture;
    if (texture?.width !== width || texture.height !== height || !compositor.holds(texture)) {
      texture = this.#texture = device.createTexture({
        label: "canvas",
        size: [width, height],
        format,
        viewFormats,
        usage: usage | GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING,
      });
    } else if (this.#frame !== compositor.frame) {
      // A page gives each frame a blank texture.
      const encoder = device.createCommandEncoder();
      beginClearedPass(encoder, texture).end();
      device.queue.submit([encoder.finish()]);
    }
    this.#frame = compositor.frame;
    compositor.take(texture);
    return texture;
  }
}

function beginClearedPass(encoder: GPUCommandEncoder, texture: GPUTexture): GPURenderPassEncoder {
  return encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }],
  });
}
