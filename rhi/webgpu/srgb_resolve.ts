/** For each acquired frame that needs one, the texture that MSAA resolves into instead. */
export const SRGB_RESOLVES = new WeakMap<GPUTextureView, SrgbResolve>();

/**
 * Takes the place of a surface's frame as the target of an MSAA resolve.
 *
 * A frame is stored as linear and only viewed as sRGB. Vulkan leaves open which of the two a resolve
 * obeys, and a driver that obeys the storage darkens the whole picture. So the samples resolve into
 * a texture that really is sRGB, and a copy moves its bytes to the frame as they are.
 */
export class SrgbResolve {
  /** The acquired frame. */
  frame: GPUTexture | undefined;
  readonly #device: GPUDevice;
  #target: { readonly texture: GPUTexture; readonly view: GPUTextureView } | undefined;

  constructor(device: GPUDevice, readonly format: GPUTextureFormat) {
    this.#device = device;
  }

  /** Made on first use, so that a surface without MSAA costs nothing. */
  get view(): GPUTextureView {
    if (this.#target === undefined) {
      const texture = this.#device.createTexture({
        label: "sRGB resolve",
        size: [this.frame!.width, this.frame!.height],
        format: this.format,
        usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
      });
      this.#target = { texture, view: texture.createView() };
    }
    return this.#target.view;
  }

  copyToFrame(encoder: GPUCommandEncoder): void {
    const { texture } = this.#target!;
    const size = [texture.width, texture.height];
    encoder.copyTextureToTexture({ texture }, { texture: this.frame! }, size);
  }

  destroy(): void {
    this.#target?.texture.destroy();
  }
}
