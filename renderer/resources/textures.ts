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
import { shrink } from "./shrink.ts";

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
    const { width, height, pixels } = this.#fit(image, needs);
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
      scope.device.writeTexture(handle, pixels);
      if (hasMipmaps) scope.device.submit(drawMipmaps);
    }
    return { handle, view, width, height, format, hasMipmaps, drawMipmaps };
  }

  #update(image: TextureImage, copy: ImageCopy, edits: readonly Rectangle[] | undefined): boolean {
    const { device } = this.scope;
    const { width, height } = image;
    if (width !== copy.width || height !== copy.height) return false;
    const texels = edits?.reduce((sum, edit) => sum + edit.width * edit.height, 0) ?? Infinity;
    if (texels >= width * height) device.writeTexture(copy.handle, image.pixels);
    else for (const edit of edits!) device.writeTexture(copy.handle, crop(image, edit), edit);
    if (copy.hasMipmaps) device.submit(copy.drawMipmaps);
    return true;
  }

  #fit(image: TextureImage, needs: Needs): TextureImage {
    const { width, height } = image;
    const limit = this.scope.device.limits.maxTextureDimension2D;
    if (width <= limit && height <= limit) return image;
    const small = shrink(image, limit);
    if (needs.warned) return small;
    needs.warned = true;
    this.settings.onWarning(
      `Texture ${JSON.stringify(needs.name)} is ${width}x${height}, above this GPU's limit of ` +
        `${limit}; it was scaled down to ${small.width}x${small.height}`,
    );
    return small;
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
