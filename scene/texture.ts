import { requireChoice, requireKnown, SceneError } from "./error.ts";
import { isOptions, warnOfUnknown } from "./options.ts";
import {
  type DecodedImage,
  findCompressedImage,
  findImage,
  overwriteRectangle,
  replacePixels,
  type TextureImage,
  type TextureRectangle,
} from "./texture_image.ts";

export { imageEdits, type TextureImage, type TextureRectangle } from "./texture_image.ts";

/** What a texture shows outside UVs 0 to 1. */
export type TextureWrap = "repeat" | "mirror" | "clamp";

/** How neighbouring texels, or mip levels, are combined. */
export type TextureFilter = "linear" | "nearest";

/** How a texture is sampled. With three linear filters, sampling is also anisotropic. */
export interface Sampling {
  /** `"repeat"` by default. */
  readonly wrapU: TextureWrap;
  /** `"repeat"` by default. */
  readonly wrapV: TextureWrap;
  /** `"linear"` by default. */
  readonly magFilter: TextureFilter;
  /** `"linear"` by default. */
  readonly minFilter: TextureFilter;
  /** `"linear"` by default; `"none"` makes no mipmaps. */
  readonly mipFilter: TextureFilter | "none";
}

/** The data of a {@link Texture}. The pixels are kept, not copied. */
export interface TextureOptions extends Partial<Sampling> {
  /** Shown in errors and GPU debuggers. */
  readonly name?: string;
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** RGBA bytes, top row first, not premultiplied. */
  readonly pixels: Uint8Array;
  /** `"srgb"` (the default) for colours; `"linear"` for data such as normals and roughness. */
  readonly colorSpace?: "srgb" | "linear";
}

/** New pixels for a {@link Texture}. */
export interface TextureUpdate {
  /** RGBA bytes, top row first, not premultiplied. */
  readonly pixels: Uint8Array;
  /** A new width for the whole image. */
  readonly width?: number;
  /** A new height for the whole image. */
  readonly height?: number;
}

export const SAMPLING_OPTIONS = ["wrapU", "wrapV", "magFilter", "minFilter", "mipFilter"] as const;
const UPDATE_OPTIONS = ["pixels", "width", "height"];
const OPTIONS = ["name", "colorSpace", ...UPDATE_OPTIONS, ...SAMPLING_OPTIONS];
/** A texture can serve as the options of another. */
const DERIVED_MEMBERS = ["sampling"];

const images = new WeakMap<Texture, TextureImage>();

/** What a texture shows. It is the same object for as long as the texture lives. */
export function imageOf(texture: Texture): TextureImage {
  return images.get(texture)!;
}

/** The key of the option that stands in for a compressed file's `pixels`. */
const FILE: unique symbol = Symbol("file");

/** A texture of a file's image, which stays compressed if it is. */
export function textureOf(
  image: DecodedImage,
  settings: Omit<TextureOptions, "width" | "height" | "pixels">,
): Texture {
  const { width, height, compressed } = image;
  const contents = compressed ? { [FILE]: image } : { pixels: image.pixels };
  return new Texture({ ...settings, width, height, ...contents } as TextureOptions);
}

/** Own and enumerable, so that `new Texture({ ...texture })` finds them. */
const IMAGE_MEMBERS: PropertyDescriptorMap = Object.fromEntries(
  (["width", "height", "pixels"] as const).map((member) => [member, {
    enumerable: true,
    get(this: Texture): number | Uint8Array {
      return imageOf(this)[member];
    },
  }]),
);

/**
 * An image and its sampling. A renderer uploads the image on first use, and then what changes.
 *
 * Textures that are made from the same array, with the same size and colour space, show one image:
 * it is uploaded once, and an update through any of them shows in all. For an image of its own,
 * give a texture `pixels.slice()`.
 */
export class Texture {
  /** Shown in errors and GPU debuggers. */
  readonly name: string;
  /** In pixels. */
  declare readonly width: number;
  /** In pixels. */
  declare readonly height: number;
  /** RGBA bytes, top row first. Those of a KTX2 file are decoded when they are first read. */
  declare readonly pixels: Uint8Array;
  /** How the bytes encode their values. */
  readonly colorSpace: "srgb" | "linear";
  /** Wrapping and filtering. */
  readonly sampling: Sampling;

  /** Checks the data, and throws a {@link SceneError} that names what is wrong. */
  constructor(options: TextureOptions) {
    warnOfUnknown("a texture", options, OPTIONS, DERIVED_MEMBERS);
    const { name = "texture", width, height, pixels, colorSpace = "srgb" } = options;
    const file = (options as { [FILE]?: DecodedImage })[FILE];
    const fault = !file && sizeFault(width, height, pixels);
    if (fault) throw new SceneError("invalid-texture", `Cannot create texture "${name}": ${fault}`);
    const { wrapU = "repeat", wrapV = "repeat" } = options;
    const { magFilter = "linear", minFilter = "linear", mipFilter = "linear" } = options;
    const of = `of texture "${name}"`;
    requireChoice(`the colour space ${of}`, colorSpace, ["srgb", "linear"]);
    for (const wrap of [wrapU, wrapV]) {
      requireChoice(`the wrapping ${of}`, wrap, ["repeat", "mirror", "clamp"]);
    }
    for (const filter of [magFilter, minFilter]) {
      requireChoice(`a filter ${of}`, filter, ["linear", "nearest"]);
    }
    requireChoice(`the mip filter ${of}`, mipFilter, ["linear", "nearest", "none"]);
    this.name = name;
    const image = file
      ? findCompressedImage(file, colorSpace)
      : findImage({ width, height, pixels, colorSpace });
    images.set(this, image);
    Object.defineProperties(this, IMAGE_MEMBERS);
    this.colorSpace = colorSpace;
    this.sampling = { wrapU, wrapV, magFilter, minFilter, mipFilter };
  }

  /**
   * Changes the image. A refused update throws a {@link SceneError} and changes nothing.
   *
   * Without a rectangle, `pixels` replaces the image and is kept, not copied. It may be the same
   * array, changed in place, or have a new size.
   *
   * With a rectangle, only that part changes and is uploaded. `pixels` holds either the rectangle
   * alone, or a whole image to take it from. The array that the texture was given is never written
   * to: it takes a copy the first time.
   *
   * ```ts
   * import { Texture } from "@gantry/gantry/scene";
   *
   * const pixels = new Uint8Array(64 * 64 * 4);
   * const texture = new Texture({ width: 64, height: 64, pixels });
   * texture.update({ pixels: pixels.fill(255) });
   * texture.update({ pixels: Uint8Array.of(255, 0, 0, 255) }, { x: 8, y: 8, width: 1, height: 1 });
   * ```
   */
  update(data: TextureUpdate, rectangle?: TextureRectangle): void {
    if (!isOptions(data)) this.#refuse("name its array, as in update({ pixels })");
    const { pixels, width = this.width, height = this.height } = data;
    // A canvas gives the clamped kind.
    if (![Uint8Array, Uint8ClampedArray].some((type) => pixels instanceof type)) {
      this.#refuse("pixels must be a Uint8Array");
    }
    if (rectangle === undefined) {
      requireKnown("an update with no rectangle as its second argument", data, UPDATE_OPTIONS);
      const fault = sizeFault(width, height, pixels);
      if (fault) this.#refuse(fault);
      replacePixels(imageOf(this), { width, height, pixels });
    } else {
      requireKnown("an update with a rectangle", data, ["pixels"]);
      this.#checkRectangle(rectangle, pixels);
      overwriteRectangle(imageOf(this), rectangle, pixels);
    }
  }

  #checkRectangle(rectangle: TextureRectangle, pixels: Uint8Array): void {
    const { x, y, width, height } = rectangle ?? {};
    if (![x, y, width, height].every((value) => Number.isInteger(value) && value >= 0)) {
      this.#refuse(
        `its rectangle has x ${x}, y ${y}, width ${width} and height ${height}; ` +
          "give whole numbers of at least 0",
      );
    }
    if (x + width > this.width || y + height > this.height) {
      this.#refuse(`${width}x${height} at ${x}, ${y} goes past its ${this.width}x${this.height}`);
    }
    const wholeBytes = this.pixels.byteLength;
    if (pixels.length !== width * height * 4 && pixels.length !== wholeBytes) {
      this.#refuse(
        `pixels has ${pixels.length} bytes; give ${width * height * 4} for the ` +
          `${width}x${height} rectangle, or ${wholeBytes} for a whole image to take it from`,
      );
    }
  }

  #refuse(cause: string): never {
    throw new SceneError("invalid-texture", `Cannot update texture "${this.name}": ${cause}`);
  }
}

function sizeFault(width: number, height: number, pixels: Uint8Array): string | undefined {
  if (![width, height].every((edge) => Number.isInteger(edge) && edge > 0)) {
    return `${width}x${height} is not a size in whole pixels`;
  }
  if (pixels?.byteLength === width * height * 4) return undefined;
  return `${width}x${height} RGBA takes ${width * height * 4} bytes, not ${pixels?.byteLength}`;
}
