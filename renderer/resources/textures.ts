import type {
  Rectangle,
  SamplerHandle,
  TextureFormat,
  TextureHandle,
  TextureViewHandle,
} from "../../rhi/mod.ts";
import { RenderTexture } from "../../scene/render_texture.ts";
import { imageEdits, imageOf, type Texture, type TextureImage } from "../../scene/texture.ts";
import type { BlockCodec } from "../../scene/texture_image.ts";
import { sharedSampler } from "../gpu/samplers.ts";
import type { Scope } from "../gpu/scope.ts";
import type { EncoderStep } from "../gpu/steps.ts";
import { BLOCK_EDGE, blockFormatFor } from "./block_formats.ts";
import { halve } from "./halve.ts";
import { planMipmaps } from "./mipmaps.ts";
import { Residents } from "./residents.ts";
import { shrink, texelsOf } from "./shrink.ts";
import { type LevelData, writeEach, writeInBulk } from "./texel_writes.ts";

const ADDRESS_MODES = {
  repeat: "repeat",
  mirror: "mirror-repeat",
  clamp: "clamp-to-edge",
} as const;

/** Keeps sampling on the first level. At 0, a sampler would never use its `minFilter`. */
const FIRST_LEVEL_ONLY = 0.25;

/** Up to this many texels, making mipmaps on the CPU is faster than recording their passes. */
const MAX_HALVED_ON_CPU = 128 * 128;
/** Fewer new images than this are not worth a staging buffer, or mipmaps from the CPU. */
const MIN_BULK = 16;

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
  /** What it is compressed with, if anything. */
  readonly codec: BlockCodec | undefined;
  /** How many levels come from the CPU. */
  readonly writtenLevels: number;
  readonly drawsMipmaps: boolean;
  /** Fills the other levels from the first. It is kept, so that an edit creates nothing. */
  readonly drawMipmaps: EncoderStep;
}

/** What the textures that show an image need of it. */
interface Needs {
  readonly name: string;
  readonly isRendered: boolean;
  mipmaps: boolean;
  /** Whether a material takes its alpha as opacity, so hidden texels must not tint the mipmaps. */
  byAlpha: boolean;
  warned?: boolean;
}

/** The GPU's copies of images. Textures that differ only in their sampling share one. */
export class Textures {
  readonly images: Residents<TextureImage, ImageCopy, Rectangle>;
  readonly #needs = new WeakMap<TextureImage, Needs>();
  readonly #unwritten = new Map<ImageCopy, TextureImage>();
  readonly #unmipped = new Set<ImageCopy>();
  /** How often, since the last flush, an image with no copy was acquired. */
  #arrivals = 0;

  constructor(private readonly scope: Scope, private readonly settings: TextureSettings) {
    this.images = new Residents(scope, {
      edits: imageEdits,
      upload: (image, scope) => this.#upload(image, scope),
      update: (image, copy, edits) => this.#update(image, copy, edits),
    });
  }

  acquire(texture: Texture, alphaIsOpacity = false): void {
    const image = imageOf(texture);
    const needs = this.#needs.get(image) ??
      {
        name: texture.name,
        isRendered: texture instanceof RenderTexture,
        mipmaps: false,
        byAlpha: false,
      };
    this.#needs.set(image, needs);
    if (texture.sampling.mipFilter !== "none" && !needs.mipmaps) {
      needs.mipmaps = true;
      this.images.evict(image);
    }
    if (alphaIsOpacity && !needs.byAlpha && !needs.isRendered) {
      needs.byAlpha = true;
      if (needs.mipmaps) this.images.evict(image);
    }
    if (!this.images.peek(image)) this.#arrivals++;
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

  /** Sends the texels of new copies, and draws the mipmaps of new and edited ones, all together. */
  flush(): void {
    this.#arrivals = 0;
    if (this.#unwritten.size + this.#unmipped.size === 0) return;
    const { device } = this.scope;
    const isLive = ({ handle }: ImageCopy): boolean => this.scope.has(handle);
    const unwritten = [...this.#unwritten].filter(([copy]) => isLive(copy));
    const write = unwritten.length < MIN_BULK ? writeEach : writeInBulk;
    write(device, this.#levelsInTurn(unwritten));
    this.#unwritten.clear();
    const unmipped = [...this.#unmipped].filter(isLive);
    if (unmipped.length > 0) {
      device.submit((encoder) => unmipped.forEach((copy) => copy.drawMipmaps(encoder)));
    }
    this.#unmipped.clear();
  }

  #upload(image: TextureImage, scope: Scope): ImageCopy {
    const needs = this.#needs.get(image)!;
    const { name, isRendered, mipmaps, byAlpha } = needs;
    const whole = texelsOf(image, this.#maxEdge);
    const { width, height } = whole;
    const isOversized = this.#isOversized(image);
    if (isOversized) this.#warnOfShrinking(image, needs, whole);
    const blocks = blockFormatFor(scope.device, image, mipmaps);
    const format = blocks?.format ??
      (image.colorSpace === "srgb" ? "rgba8unorm-srgb" : "rgba8unorm");
    const allLevels = blocks ? image.compressed!.levelCount : 32 - Math.clz32(width | height);
    const mipLevels = mipmaps ? allLevels : 1;
    const isSmall = !isRendered && !isOversized && width * height <= MAX_HALVED_ON_CPU;
    const halvesOnCpu = isSmall && this.#arrivals >= MIN_BULK;
    const drawsMipmaps = mipLevels > 1 && !blocks && !halvesOnCpu;
    const handle = scope.createTexture({
      label: name,
      width,
      height,
      mipLevels,
      format,
      usage: drawsMipmaps ? ["sampled", "copy-dst", "attachment"] : ["sampled", "copy-dst"],
    });
    const copy: ImageCopy = {
      handle,
      view: scope.createView(handle),
      width,
      height,
      format,
      codec: blocks?.codec,
      writtenLevels: drawsMipmaps ? 1 : mipLevels,
      drawsMipmaps,
      drawMipmaps: drawsMipmaps ? planMipmaps(scope, handle, byAlpha) : () => {},
    };
    if (isRendered) return copy;
    this.#unwritten.set(copy, image);
    if (drawsMipmaps) this.#unmipped.add(copy);
    return copy;
  }

  /** Prepares one image at a time, so that the levels of all are never in memory together. */
  *#levelsInTurn(images: Iterable<readonly [ImageCopy, TextureImage]>): Generator<LevelData> {
    for (const [copy, image] of images) yield* this.#levelsOf(image, copy);
  }

  /** The levels that the CPU supplies. */
  #levelsOf(image: TextureImage, copy: ImageCopy): LevelData[] {
    const { handle: to, width, height, codec, writtenLevels } = copy;
    if (codec) {
      return image.compressed!.transcode(codec).slice(0, writtenLevels).map((bytes, mip) => (
        { to, mip, bytes, rows: Math.ceil(Math.max(1, height >> mip) / BLOCK_EDGE) }
      ));
    }
    const { byAlpha } = this.#needs.get(image)!;
    const levels = [{ width, height, pixels: this.#bytesOf(image, { x: 0, y: 0, width, height }) }];
    while (levels.length < writtenLevels) {
      levels.push(halve(levels.at(-1)!, image.colorSpace, byAlpha));
    }
    return levels.map(({ pixels, height }, mip) => ({ to, mip, bytes: pixels, rows: height }));
  }

  #update(image: TextureImage, copy: ImageCopy, edits: readonly Rectangle[] | undefined): boolean {
    const { device } = this.scope;
    const whole = texelsOf(image, this.#maxEdge);
    if (whole.width !== copy.width || whole.height !== copy.height || copy.codec) return false;
    const edited = edits?.reduce((sum, edit) => sum + edit.width * edit.height, 0) ?? Infinity;
    const areas = edited >= image.width * image.height
      ? [whole]
      : edits!.map((edit) => texelsOf(image, this.#maxEdge, edit));
    for (const area of areas) device.writeTexture(copy.handle, this.#bytesOf(image, area), area);
    if (copy.writtenLevels > 1) writeEach(device, this.#levelsOf(image, copy).slice(1));
    if (copy.drawsMipmaps) this.#unmipped.add(copy);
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
