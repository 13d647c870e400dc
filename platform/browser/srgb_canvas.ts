import { PlatformError } from "../error.ts";
import type { CanvasElement } from "./dom.ts";

/**
 * A canvas whose frames are drawn to a texture that really is sRGB, and then copied to the page.
 *
 * A page's own texture can only be viewed as sRGB. Vulkan leaves open whether resolving MSAA obeys
 * the view or the texture, and where it is the texture, as in Chromium's software adapter, the whole
 * picture comes out too dark. A copy moves the bytes as they are.
 */
export class SrgbCanvas {
  width = 0;
  height = 0;
  readonly #canvas: CanvasElement;
  readonly #context: GPUCanvasContext;
  #frame: { readonly device: GPUDevice; readonly texture: GPUTexture } | undefined;

  /** Call it with WebGPU at hand, since it claims the canvas for that. */
  constructor(canvas: CanvasElement) {
    this.#canvas = canvas;
    this.#context = canvas.getContext("webgpu") as GPUCanvasContext;
    if (this.#context) return;
    throw new PlatformError(
      "invalid-argument",
      "Cannot draw on this canvas: it already has a 2D or WebGL context. Give a fresh one.",
    );
  }

  /** It is its own context. */
  getContext(): this {
    return this;
  }

  configure({ device, format, alphaMode }: GPUCanvasConfiguration): void {
    this.unconfigure();
    const { width, height } = this, { COPY_DST, COPY_SRC, RENDER_ATTACHMENT } = GPUTextureUsage;
    Object.assign(this.#canvas, { width, height });
    this.#context.configure({ device, format, alphaMode, usage: COPY_DST });
    const texture = device.createTexture({
      label: "canvas frame",
      size: [width, height],
      format: `${format}-srgb` as GPUTextureFormat,
      usage: RENDER_ATTACHMENT | COPY_SRC,
    });
    this.#frame = { device, texture };
  }

  unconfigure(): void {
    this.#context.unconfigure();
    this.#frame?.texture.destroy();
    this.#frame = undefined;
  }

  getCurrentTexture(): GPUTexture {
    return this.#frame!.texture;
  }

  /** Puts the frame that was drawn last on the page. */
  show(): void {
    const { device, texture } = this.#frame!, encoder = device.createCommandEncoder();
    const shown = this.#context.getCurrentTexture();
    encoder.copyTextureToTexture({ texture }, { texture: shown }, [texture.width, texture.height]);
    device.queue.submit([encoder.finish()]);
  }
}
