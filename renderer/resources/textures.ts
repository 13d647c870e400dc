import type { SamplerHandle, TextureHandle, TextureViewHandle } from "../../rhi/mod.ts";
import type { Sampling, Texture } from "../../scene/mod.ts";
import { Counted } from "../counted.ts";
import type { GpuCache } from "../gpu_cache.ts";
import { drawMipmaps } from "./mipmaps.ts";
import { type Pixels, shrink } from "./shrink.ts";

const ADDRESS_MODES = {
  repeat: "repeat",
  mirror: "mirror-repeat",
  clamp: "clamp-to-edge",
} as const;

export interface TextureSettings {
  readonly anisotropy: number;
  readonly onWarning: (message: string) => void;
}

interface Resident {
  readonly handle: TextureHandle;
  readonly view: TextureViewHandle;
}

/** The GPU's copies of textures: made on first use, and dropped with the last user or on request. */
export class Textures {
  readonly #users = new Counted<Texture, Texture>();
  readonly #resident = new Map<Texture, Resident>();

  constructor(private readonly cache: GpuCache, private readonly settings: TextureSettings) {}

  acquire(texture: Texture): void {
    this.#users.acquire(texture, () => texture);
  }

  /** The caller has dropped its bind groups that hold the texture. */
  release(texture: Texture): void {
    this.#users.release(texture, () => this.#drop(texture));
  }

  view(texture: Texture): TextureViewHandle {
    return (this.#resident.get(texture) ?? this.#upload(texture)).view;
  }

  sampler(sampling: Sampling): SamplerHandle {
    const { wrapU, wrapV, magFilter, minFilter, mipFilter } = sampling;
    const smooth = [magFilter, minFilter, mipFilter].every((filter) => filter === "linear");
    return this.cache.once(JSON.stringify(sampling), () =>
      this.cache.device.createSampler({
        label: "material sampler",
        addressU: ADDRESS_MODES[wrapU],
        addressV: ADDRESS_MODES[wrapV],
        magFilter,
        minFilter,
        mipFilter: mipFilter === "none" ? "nearest" : mipFilter,
        maxAnisotropy: smooth ? this.settings.anisotropy : 1,
      }));
  }

  evict(texture: Texture): void {
    if (this.#resident.has(texture)) this.cache.dropGroups();
    this.#drop(texture);
  }

  dispose(): void {
    for (const texture of this.#resident.keys()) this.evict(texture);
  }

  #drop(texture: Texture): void {
    const resident = this.#resident.get(texture);
    if (!resident) return;
    this.cache.device.release(resident.view);
    this.cache.device.release(resident.handle);
    this.#resident.delete(texture);
  }

  #upload(texture: Texture): Resident {
    const { device } = this.cache;
    const { width, height, pixels } = this.#fit(texture);
    const mipLevels = texture.sampling.mipFilter === "none" ? 1 : 32 - Math.clz32(width | height);
    const handle = device.createTexture({
      label: texture.name,
      width,
      height,
      mipLevels,
      format: texture.colorSpace === "srgb" ? "rgba8unorm-srgb" : "rgba8unorm",
      usage: mipLevels > 1 ? ["sampled", "attachment"] : ["sampled"],
    });
    const resident = { handle, view: device.createTextureView(handle) };
    this.#resident.set(texture, resident);
    try {
      device.writeTexture(handle, pixels);
      if (mipLevels > 1) drawMipmaps(this.cache, handle);
    } catch (error) {
      this.#drop(texture);
      throw error;
    }
    return resident;
  }

  #fit(texture: Texture): Pixels {
    const { name, width, height } = texture, limit = this.cache.device.limits.maxTextureDimension2D;
    if (width <= limit && height <= limit) return texture;
    const small = shrink(texture, limit);
    this.settings.onWarning(
      `Texture ${
        JSON.stringify(name)
      } is ${width}x${height}, above this GPU's limit of ${limit}; ` +
        `it was scaled down to ${small.width}x${small.height}`,
    );
    return small;
  }
}
