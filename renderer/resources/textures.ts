import type {
  Rectangle,
  SamplerHandle,
  TextureFormat,
  TextureHandle,
  TextureViewHandle,
} from "../../rhi/mod.ts";
import { RenderTexture } from "../../scene/render_texture.ts";
import { imageEdits, imageOf, type Texture, type TextureImage } from "../../scene/texture.ts";
import { sharedSampler } from "../gpu/samplers.ts";
import type { Scope } from "../gpu/scope.ts";
import type { EncoderStep } from "../gpu/steps.ts";
import { planMipmaps } from "./mipmaps.ts";
import { Residents } from "./residents.ts";
import { shrink, texelsOf } from "./shrink.ts";

const ADDRESS_MODES = {
  repeat: "repeat",
  mirror: "mirror-repeat",
  clamp: "clamp-to-edge",
} as const;

/** Keeps sampling on the first level. At 0, a sampler would never use its `minFilter`. */
const FIRST_LEVEL_ONLY = 0.25;

export interface TextureSettings {
  readonly anisotropy: number;
  readonly onWarning: (message: string) => void;
}

/** An image on the GPU. */
export interface ImageCopy {
  readonly handle: TextureHandle;
  readonly view: TextureViewHandle;
  readonly width: number;
  readonly height: number;
  readonly format: TextureFormat;
  readonly hasMipmaps: boolean;
  /** Fills the other levels from the first. It is kept, so that an edit creates nothing. */
  readonly drawMipmaps: EncoderStep;
}

/** What the textures that show an image need of it. */
interface Needs {
  readonly name: string;
  readonly isRendered: boolean;
  mipmaps: boolean;
  warned?: boolean;
}

/** The GPU's copies of images. Textures that differ only in their sampling share one. */
export class Textures {
  readonly images: Residents<TextureImage, ImageCopy, Rectangle>;
  readonly #needs = new WeakMap<TextureImage, Needs>();

  constructor(private readonly scope: Scope, private readonly settings: TextureSettings) {
    this.images = new Residents(scope, {
      edits: imageEdits,
      upload: (image, scope) => this.#upload(image, scope),
      update: (image, copy, edits) => this.#update(image, copy, edits),
    });
  }

  acquire(texture: Texture): void {
    const image = imageOf(texture);
    const needs = this.#needs.get(image) ??
      { name: texture.name, isRendered: texture instanceof RenderTexture, mipmaps: false };
    this.#needs.set(image, needs);
    if (texture.sampling.mipFilter !== "none" && !needs.mipmaps) {
      needs.mipmaps = true;
      this.images.evict(image);
    }
    this.images.acquire(image);
  }

  release(texture: Texture): void {
    this.images.release(imageOf(texture));
  }

  copyOf(texture: Texture): ImageCopy {
    return this.images.copyOf(imageOf(texture));
  }

  evict(texture: Texture): void {
    this.images.evict(imageOf(texture));
  }

  sampler({ sampling }: Texture): SamplerHandle {
    const { wrapU, wrapV, magFilter, minFilter, mipFilter } = sampling;
    const smooth = [magFilter, minFilter, mipFilter].every((filter) => filter === "linear");
    return sharedSampler(this.scope, {
      label: "material sampler",
      addressU: ADDRESS_MODES[wrapU],
      addressV: ADDRESS_MODES[wrapV],
      magFilter,
      minFilter,
      mipFilter: mipFilter === "none" ? "nearest" : mipFilter,
      maxLod: mipFilter === "none" ? FIRST_LEVEL_ONLY : undefined,
      maxAnisotropy: smooth ? this.settings.anisotropy : 1,
    });
  }

  #upload(image: TextureImage, scope: Scope): ImageCopy {
    const needs = this.#needs.get(image)!;
    const { name, isRendered, mipmaps } = needs;
    const whole = texelsOf(image, this.#maxEdge);
    const { width, height } = whole;
    if (this.#isOversized(image)) this.#warnOfShrinking(image, needs, whole);
    const mipLevels = mipmaps ? 32 - Math.clz32(width | height) : 1;
    const format = image.colorSpace === "srgb" ? "rgba8unorm-srgb" : "rgba8unorm";
    const hasMipmaps = mipLevels > 1;
    const handle = scope.createTexture({
      label: name,
      width,
      height,
      mipLevels,
      format,
      usage: hasMipmaps ? ["sampled", "copy-dst", "attachment"] : ["sampled", "copy-dst"],
    });
    const view = scope.createView(handle);
    const drawMipmaps = planMipmaps(scope, handle);
    if (!isRendered) {
      scope.device.writeTexture(handle, this.#bytesOf(image, whole));
      if (hasMipmaps) scope.device.submit(drawMipmaps);
    }
    return { handle, view, width, height, format, hasMipmaps, drawMipmaps };
  }

  #update(image: TextureImage, copy: ImageCopy, edits: readonly Rectangle[] | undefined): boolean {
    const { device } = this.scope;
    const whole = texelsOf(image, this.#maxEdge);
    if (whole.width !== copy.width || whole.height !== copy.height) return false;
    const edited = edits?.reduce((sum, edit) => sum + edit.width * edit.height, 0) ?? Infinity;
    const areas = edited >= image.width * image.height
      ? [whole]
      : edits!.map((edit) => texelsOf(image, this.#maxEdge, edit));
    for (const area of areas) device.writeTexture(copy.handle, this.#bytesOf(image, area), area);
    if (copy.hasMipmaps) device.submit(copy.drawMipmaps);
    return true;
  }

  get #maxEdge(): number {
    return this.scope.device.limits.maxTextureDimension2D;
  }

  #isOversized({ width, height }: TextureImage): boolean {
    return Math.max(width, height) > this.#maxEdge;
  }

  /** What belongs in a rectangle of an image's copy. */
  #bytesOf(image: TextureImage, texels: Rectangle): Uint8Array {
    if (this.#isOversized(image)) return shrink(image, this.#maxEdge, texels);
    const isWhole = texels.width === image.width && texels.height === image.height;
    return isWhole ? image.pixels : crop(image, texels);
  }

  #warnOfShrinking(image: TextureImage, needs: Needs, small: Rectangle): void {
    if (needs.warned) return;
    needs.warned = true;
    this.settings.onWarning(
      `Texture ${JSON.stringify(needs.name)} is ${image.width}x${image.height}, above this GPU's ` +
        `limit of ${this.#maxEdge}; it was scaled down to ${small.width}x${small.height}`,
    );
  }
}

function crop({ width, pixels }: TextureImage, area: Rectangle): Uint8Array {
  const rowBytes = area.width * 4;
  const cropped = new Uint8Array(rowBytes * area.height);
  for (let row = 0; row < area.height; row++) {
    const start = ((area.y + row) * width + area.x) * 4;
    cropped.set(pixels.subarray(start, start + rowBytes), row * rowBytes);
  }
  return cropped;
}
