import type { WindowSize } from "../../platform/window/mod.ts";
import { RhiError } from "../../rhi/errors.ts";
import type {
  Device,
  Surface,
  TextureFormat,
  TextureHandle,
  TextureRead,
  TextureViewHandle,
} from "../../rhi/mod.ts";

const LABEL = "off-screen surface";

/** A surface whose frames stay in a texture, so that code draws alike with and without a window. */
export class OffscreenSurface implements Surface {
  readonly notices: readonly string[] = [];
  width = 0;
  height = 0;
  closed = false;
  #image: { readonly texture: TextureHandle; readonly view: TextureViewHandle } | undefined;

  /** Allocates nothing until the first frame. */
  constructor(
    private readonly device: Device,
    { width, height }: WindowSize,
    readonly format: TextureFormat = "bgra8unorm-srgb",
  ) {
    this.resize(width, height);
  }

  resize(width: number, height: number): void {
    if (width === this.width && height === this.height) return;
    const limit = this.device.limits.maxTextureDimension2D;
    if (![width, height].every((edge) => Number.isInteger(edge) && edge >= 0 && edge <= limit)) {
      throw new RhiError(
        "limit-exceeded",
        `Cannot resize the ${LABEL} to ${width}x${height}: give whole pixels from 0 to ${limit}`,
      );
    }
    this.#dropImage();
    [this.width, this.height] = [width, height];
  }

  acquire(): TextureViewHandle {
    const { device, width, height, format } = this;
    const action = `Cannot acquire a frame of the ${LABEL}`;
    if (this.closed) throw new RhiError("invalid-state", `${action}: it has been closed`);
    if (width === 0 || height === 0) {
      throw new RhiError("surface-empty", `${action}: it is ${width}x${height}; skip the frame`);
    }
    if (!this.#image) {
      const usage = ["attachment", "copy-src", "sampled"] as const;
      const texture = device.createTexture({ label: LABEL, width, height, format, usage });
      this.#image = { texture, view: device.createTextureView(texture) };
    }
    return this.#image.view;
  }

  present(): void {}

  /** The last frame as RGBA rows. */
  async read(how?: TextureRead): Promise<Uint8Array> {
    this.acquire();
    const pixels = await this.device.readTexture(this.#image!.texture, how);
    if (this.format.startsWith("bgra")) swapRedAndBlue(pixels);
    return pixels;
  }

  close(): void {
    this.#dropImage();
    this.closed = true;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #dropImage(): void {
    for (const handle of this.#image ? [this.#image.view, this.#image.texture] : []) {
      if (this.device.isLive(handle)) this.device.release(handle);
    }
    this.#image = undefined;
  }
}

function swapRedAndBlue(pixels: Uint8Array): void {
  const words = new Uint32Array(pixels.buffer, pixels.byteOffset, pixels.length / 4);
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    words[at] = word & 0xff00ff00 | word >>> 16 & 0xff | (word & 0xff) << 16;
  }
}
