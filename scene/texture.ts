import { requireChoice, SceneError } from "./error.ts";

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

/** An immutable image and its sampling. A renderer uploads it when it is first used. */
export class Texture {
  /** Shown in errors and GPU debuggers. */
  readonly name: string;
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** RGBA bytes, top row first. */
  readonly pixels: Uint8Array;
  /** How the bytes encode their values. */
  readonly colorSpace: "srgb" | "linear";
  /** Wrapping and filtering. */
  readonly sampling: Sampling;

  /** Checks the data, and throws a {@link SceneError} that names what is wrong. */
  constructor(options: TextureOptions) {
    const { name = "texture", width, height, pixels, colorSpace = "srgb" } = options;
    const sized = [width, height].every((edge) => Number.isInteger(edge) && edge > 0);
    if (!sized || pixels?.byteLength !== width * height * 4) {
      const cause = sized
        ? `${width}x${height} RGBA takes ${width * height * 4} bytes, not ${pixels?.byteLength}`
        : `${width}x${height} is not a size in whole pixels`;
      throw new SceneError("invalid-texture", `Cannot create texture "${name}": ${cause}`);
    }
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
    this.width = width;
    this.height = height;
    this.pixels = pixels;
    this.colorSpace = colorSpace;
    this.sampling = { wrapU, wrapV, magFilter, minFilter, mipFilter };
  }
}
