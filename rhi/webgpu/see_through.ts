import code from "./see_through.wgsl" with { type: "text" };

const label = "see-through frame";

/**
 * Takes the place of a canvas's sRGB frame when the page shows through it. A page blends encoded
 * colours, so the frame as it was drawn would have bright fringes.
 */
export class SeeThroughFrame {
  readonly #texture: GPUTexture;
  readonly #pipeline: GPURenderPipeline;
  readonly #group: GPUBindGroup;

  /** `canvasFormat` is not sRGB. */
  constructor(private readonly device: GPUDevice, size: number[], canvasFormat: GPUTextureFormat) {
    this.#texture = device.createTexture({
      label,
      size,
      format: `${canvasFormat}-srgb` as GPUTextureFormat,
      usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING,
    });
    const module = device.createShaderModule({ label, code });
    this.#pipeline = device.createRenderPipeline({
      label,
      layout: "auto",
      vertex: { module },
      fragment: { module, targets: [{ format: canvasFormat }] },
    });
    this.#group = device.createBindGroup({
      layout: this.#pipeline.getBindGroupLayout(0),
      entries: [{ binding: 0, resource: this.createView() }],
    });
  }

  createView(): GPUTextureView {
    return this.#texture.createView();
  }

  drawOn(canvasFrame: GPUTexture): void {
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: canvasFrame.createView(), loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(this.#pipeline);
    pass.setBindGroup(0, this.#group);
    pass.draw(3);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
  }

  destroy(): void {
    this.#texture.destroy();
  }
}
