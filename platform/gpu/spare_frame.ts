/** A texture that is drawn to in place of the window's own frame, and copied to that afterwards. */
export class SpareFrame {
  #configuration: GPUCanvasConfiguration | undefined;
  #texture: GPUTexture | undefined;

  /** Watches how the context is configured, and makes its frames take copies. */
  constructor(context: GPUCanvasContext) {
    const configure = context.configure.bind(context);
    const unconfigure = context.unconfigure.bind(context);
    context.configure = (configuration): undefined => {
      const usage = configuration.usage ?? GPUTextureUsage.RENDER_ATTACHMENT;
      configure({ ...configuration, usage: usage | GPUTextureUsage.COPY_DST });
      this.#forget();
      this.#configuration = { ...configuration, usage };
    };
    context.unconfigure = (): undefined => {
      unconfigure();
      this.#forget();
      this.#configuration = undefined;
    };
  }

  /** The texture, like a frame of this size. Undefined if the context is not configured. */
  take(width: number, height: number): GPUTexture | undefined {
    if (!this.#configuration) return undefined;
    if (this.#texture?.width !== width || this.#texture.height !== height) this.#forget();
    const { device, format, viewFormats, usage = 0 } = this.#configuration;
    return this.#texture ??= device.createTexture({
      label: "canvas",
      size: [width, height],
      format,
      viewFormats,
      usage: usage | GPUTextureUsage.COPY_SRC,
    });
  }

  /** Whether there is nothing to copy, as after the context has been configured again. */
  get isEmpty(): boolean {
    return this.#texture === undefined;
  }

  /** Copies what was drawn to a frame of the window. */
  copyTo(frame: GPUTexture): void {
    if (!this.#configuration || !this.#texture) return;
    const { device } = this.#configuration;
    const texture = this.#texture;
    const size = [Math.min(texture.width, frame.width), Math.min(texture.height, frame.height)];
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToTexture({ texture }, { texture: frame }, size);
    device.queue.submit([encoder.finish()]);
  }

  #forget(): void {
    this.#texture?.destroy();
    this.#texture = undefined;
  }
}
