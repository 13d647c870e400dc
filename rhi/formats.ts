import type { Feature } from "./capabilities.ts";

/**
 * How a texture stores its texels. The `bc` formats need "texture-compression-bc", and the `etc2`
 * and `astc` formats the features of their names.
 */
export type TextureFormat =
  | "r8unorm"
  | "r8uint"
  | "rg8unorm"
  | "rgba8unorm"
  | "rgba8unorm-srgb"
  | "rgba8snorm"
  | "rgba8uint"
  | "bgra8unorm"
  | "bgra8unorm-srgb"
  | "r16uint"
  | "r16float"
  | "rg16float"
  | "rgba16uint"
  | "rgba16float"
  | "r32uint"
  | "r32sint"
  | "r32float"
  | "rg32uint"
  | "rg32float"
  | "rgba32uint"
  | "rgba32sint"
  | "rgba32float"
  | "rgb10a2unorm"
  | "rg11b10ufloat"
  | "rgb9e5ufloat"
  | "depth16unorm"
  | "depth24plus"
  | "depth24plus-stencil8"
  | "depth32float"
  | "depth32float-stencil8"
  | "bc1-rgba-unorm"
  | "bc1-rgba-unorm-srgb"
  | "bc2-rgba-unorm"
  | "bc2-rgba-unorm-srgb"
  | "bc3-rgba-unorm"
  | "bc3-rgba-unorm-srgb"
  | "bc4-r-unorm"
  | "bc4-r-snorm"
  | "bc5-rg-unorm"
  | "bc5-rg-snorm"
  | "bc6h-rgb-ufloat"
  | "bc6h-rgb-float"
  | "bc7-rgba-unorm"
  | "bc7-rgba-unorm-srgb"
  | "etc2-rgb8unorm"
  | "etc2-rgb8unorm-srgb"
  | "etc2-rgba8unorm"
  | "etc2-rgba8unorm-srgb"
  | "astc-4x4-unorm"
  | "astc-4x4-unorm-srgb";

/** What a shader gets when it reads a texture. */
export type SampleType = "float" | "unfilterable-float" | "depth" | "uint" | "sint";

/** How a vertex attribute is stored. */
export type VertexFormat =
  | `${"uint" | "sint" | "unorm" | "snorm"}${8 | 16}x${2 | 4}`
  | `float16x${2 | 4}`
  | `${"uint" | "sint" | "float"}32${"" | "x2" | "x3" | "x4"}`;

/** The width of an index. */
export type IndexFormat = "uint16" | "uint32";

export interface FormatInfo {
  readonly sampleType: SampleType;
  /** Bytes in a block; 0 where the driver chooses the layout, so that it cannot be read. */
  readonly blockBytes: number;
  /** Texels along a block's edge: 4 when compressed, otherwise 1. */
  readonly blockEdge: number;
  /** What a colour target counts against maxColorAttachmentBytesPerSample; 0 if it cannot be one. */
  readonly targetBytes: number;
  readonly targetAlignment: number;
  readonly multisample: boolean;
  readonly storage: boolean;
  readonly stencil: boolean;
  readonly feature?: Feature;
  readonly targetFeature?: Feature;
}

function color(
  sampleType: SampleType,
  blockBytes: number,
  targetBytes: number,
  targetAlignment: number,
  rest?: Partial<FormatInfo>,
): FormatInfo {
  const abilities = { multisample: targetBytes > 0, storage: false, stencil: false };
  return {
    sampleType,
    blockBytes,
    blockEdge: 1,
    targetBytes,
    targetAlignment,
    ...abilities,
    ...rest,
  };
}

function depth(blockBytes: number, rest?: Partial<FormatInfo>): FormatInfo {
  return color("depth", blockBytes, 0, 1, { multisample: true, ...rest });
}

function compressed(blockBytes: number, family: "bc" | "etc2" | "astc" = "bc"): FormatInfo {
  return color("float", blockBytes, 0, 1, {
    blockEdge: 4,
    feature: `texture-compression-${family}`,
  });
}

const STORAGE = { storage: true };
const STORAGE_NO_MSAA = { storage: true, multisample: false };

export const FORMATS: Readonly<Record<TextureFormat, FormatInfo>> = {
  "r8unorm": color("float", 1, 1, 1),
  "r8uint": color("uint", 1, 1, 1),
  "rg8unorm": color("float", 2, 2, 1),
  "rgba8unorm": color("float", 4, 8, 1, STORAGE),
  "rgba8unorm-srgb": color("float", 4, 8, 1),
  "rgba8snorm": color("float", 4, 0, 1, STORAGE),
  "rgba8uint": color("uint", 4, 4, 1, STORAGE),
  "bgra8unorm": color("float", 4, 8, 1),
  "bgra8unorm-srgb": color("float", 4, 8, 1),
  "r16uint": color("uint", 2, 2, 2),
  "r16float": color("float", 2, 2, 2),
  "rg16float": color("float", 4, 4, 2),
  "rgba16uint": color("uint", 8, 8, 2, STORAGE),
  "rgba16float": color("float", 8, 8, 2, STORAGE),
  "r32uint": color("uint", 4, 4, 4, STORAGE_NO_MSAA),
  "r32sint": color("sint", 4, 4, 4, STORAGE_NO_MSAA),
  "r32float": color("unfilterable-float", 4, 4, 4, STORAGE),
  "rg32uint": color("uint", 8, 8, 4, STORAGE_NO_MSAA),
  "rg32float": color("unfilterable-float", 8, 8, 4, STORAGE_NO_MSAA),
  "rgba32uint": color("uint", 16, 16, 4, STORAGE_NO_MSAA),
  "rgba32sint": color("sint", 16, 16, 4, STORAGE_NO_MSAA),
  "rgba32float": color("unfilterable-float", 16, 16, 4, STORAGE_NO_MSAA),
  "rgb10a2unorm": color("float", 4, 8, 4),
  "rg11b10ufloat": color("float", 4, 8, 4, { targetFeature: "rg11b10ufloat-renderable" }),
  "rgb9e5ufloat": color("float", 4, 0, 1),
  "depth16unorm": depth(2),
  "depth24plus": depth(0),
  "depth24plus-stencil8": depth(0, { stencil: true }),
  "depth32float": depth(4),
  "depth32float-stencil8": depth(0, { stencil: true, feature: "depth32float-stencil8" }),
  "bc1-rgba-unorm": compressed(8),
  "bc1-rgba-unorm-srgb": compressed(8),
  "bc2-rgba-unorm": compressed(16),
  "bc2-rgba-unorm-srgb": compressed(16),
  "bc3-rgba-unorm": compressed(16),
  "bc3-rgba-unorm-srgb": compressed(16),
  "bc4-r-unorm": compressed(8),
  "bc4-r-snorm": compressed(8),
  "bc5-rg-unorm": compressed(16),
  "bc5-rg-snorm": compressed(16),
  "bc6h-rgb-ufloat": compressed(16),
  "bc6h-rgb-float": compressed(16),
  "bc7-rgba-unorm": compressed(16),
  "bc7-rgba-unorm-srgb": compressed(16),
  "etc2-rgb8unorm": compressed(8, "etc2"),
  "etc2-rgb8unorm-srgb": compressed(8, "etc2"),
  "etc2-rgba8unorm": compressed(16, "etc2"),
  "etc2-rgba8unorm-srgb": compressed(16, "etc2"),
  "astc-4x4-unorm": compressed(16, "astc"),
  "astc-4x4-unorm-srgb": compressed(16, "astc"),
};

/** The bytes in one attribute, or undefined for a string that is no {@linkcode VertexFormat}. */
export function vertexFormatBytes(format: string): number | undefined {
  if (
    !/^(?:[us](?:int|norm)(?:8|16)x[24]|float16x[24]|(?:[us]int|float)32(?:x[234])?)$/.test(format)
  ) {
    return undefined;
  }
  const [bits, components = 1] = format.replace(/^\D+/, "").split("x").map(Number);
  return bits / 8 * components;
}
