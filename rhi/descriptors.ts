import type { SampleType, TextureFormat } from "./formats.ts";
import type {
  BindGroupLayoutHandle,
  BufferHandle,
  SamplerHandle,
  TextureViewHandle,
} from "./handles.ts";

/** What every descriptor has. */
export interface Labelled {
  /** The name that errors and leak reports use. */
  readonly label?: string;
}

/** What a buffer is for. The two copy usages are for an encoder's copies and clears. */
export type BufferUsage =
  | "vertex"
  | "index"
  | "uniform"
  | "storage"
  | "indirect"
  | "copy-src"
  | "copy-dst";

/** Describes a buffer. It starts as `data` followed by zeros. */
export interface BufferDescriptor extends Labelled {
  /** What it is for. `writeBuffer` and `readBuffer` work on every buffer. */
  readonly usage: readonly BufferUsage[];
  /** Bytes, at least 1. The default is the length of `data`. */
  readonly size?: number;
  /** The first bytes. */
  readonly data?: ArrayBufferView;
}

/** How a texture's layers are arranged. */
export type TextureKind = "2d" | "2d-array" | "cube";

/** What a texture is for. `readTexture` needs "copy-src"; `writeTexture` needs nothing. */
export type TextureUsage = "sampled" | "storage" | "attachment" | "copy-src" | "copy-dst";

/** Describes a texture. It starts as zeros. */
export interface TextureDescriptor extends Labelled {
  /** The default is "2d". */
  readonly kind?: TextureKind;
  /** Texels across the first mip. */
  readonly width: number;
  /** Texels down the first mip. */
  readonly height: number;
  /** The default is 1; a cube has 6, in the order +X, -X, +Y, -Y, +Z, -Z. */
  readonly layers?: number;
  /** The default is 1. */
  readonly mipLevels?: number;
  /** Samples per texel. The default is 1. */
  readonly samples?: 1 | 4;
  /** How texels are stored. */
  readonly format: TextureFormat;
  /** What it is for. */
  readonly usage: readonly TextureUsage[];
}

/** Describes a view. The default is the whole texture. */
export interface TextureViewDescriptor extends Labelled {
  /** The default is the texture's kind. */
  readonly kind?: TextureKind;
  /** The first mip. */
  readonly baseMip?: number;
  /** The default is all that follow. */
  readonly mipCount?: number;
  /** The first layer. */
  readonly baseLayer?: number;
  /** The default is 1 for "2d", 6 for "cube", and all that follow for "2d-array". */
  readonly layerCount?: number;
  /** Leaves out the stencil, so that a depth-stencil texture can be sampled. */
  readonly depthOnly?: boolean;
}

/** A rectangle in one mip of one layer. The default is all of mip 0 of layer 0. */
export interface TextureRegion {
  /** The mip level. */
  readonly mip?: number;
  /** The layer or cube face. */
  readonly layer?: number;
  /** The left edge, in texels. */
  readonly x?: number;
  /** The top edge, in texels. */
  readonly y?: number;
  /** The default reaches the right edge. */
  readonly width?: number;
  /** The default reaches the bottom edge. */
  readonly height?: number;
}

/** What to read of a texture. */
export interface TextureRead extends TextureRegion {
  /**
   * Whether it will be read like this again and again. Deno then keeps a buffer of that size until the
   * texture is released, and later reads resolve without its 10 ms delay. False by default.
   */
  readonly repeated?: boolean;
}

/** How texels are blended when sampled. */
export type FilterMode = "nearest" | "linear";
/** What lies outside texture coordinates 0 to 1. */
export type AddressMode = "clamp-to-edge" | "repeat" | "mirror-repeat";
/** A test of a new value against a stored one. */
export type CompareFunction =
  | "never"
  | "less"
  | "equal"
  | "less-equal"
  | "greater"
  | "not-equal"
  | "greater-equal"
  | "always";

/** Describes a sampler. Filters default to "nearest" and addressing to "clamp-to-edge". */
export interface SamplerDescriptor extends Labelled {
  /** The filter when a texel covers more than a pixel. */
  readonly magFilter?: FilterMode;
  /** The filter when a texel covers less than a pixel. */
  readonly minFilter?: FilterMode;
  /** The filter between mips. */
  readonly mipFilter?: FilterMode;
  /** Addressing across. */
  readonly addressU?: AddressMode;
  /** Addressing down. */
  readonly addressV?: AddressMode;
  /** Addressing in depth. */
  readonly addressW?: AddressMode;
  /** 1 (the default) to 16. Above 1, all three filters must be "linear". */
  readonly maxAnisotropy?: number;
  /** The coarsest mip to use. The default is 32. */
  readonly maxLod?: number;
  /** Makes a comparison sampler. */
  readonly compare?: CompareFunction;
}

/** Shader text, tagged with its language. */
export interface ShaderSource {
  /** The language. */
  readonly kind: "wgsl";
  /** The text. */
  readonly code: string;
}

/** Describes a shader, which may have several entry points. */
export interface ShaderDescriptor extends Labelled {
  /** What to compile. */
  readonly source: ShaderSource;
}

/** A programmable stage. */
export type ShaderStage = "vertex" | "fragment" | "compute";
/** What a binding holds. */
export type BindingKind =
  | "uniform"
  | "storage"
  | "read-only-storage"
  | "texture"
  | "storage-texture"
  | "sampler";
/** What a sampler binding accepts. */
export type SamplerType = "filtering" | "non-filtering" | "comparison";

/** One binding of a layout. */
export interface BindGroupLayoutEntry {
  /** The shader's `@binding`. */
  readonly binding: number;
  /** The stages that see it. The vertex stage cannot see a writable one. */
  readonly stages: readonly ShaderStage[];
  /** What it holds. */
  readonly kind: BindingKind;
  /** For a buffer: `setBindGroup` adds an offset. */
  readonly dynamicOffset?: boolean;
  /** For a texture or storage texture. The default is "2d". */
  readonly viewKind?: TextureKind;
  /** For a texture. The default is "float". */
  readonly sampleType?: SampleType;
  /** For a texture: it has 4 samples. */
  readonly multisampled?: boolean;
  /** For a storage texture, which is write-only. */
  readonly format?: TextureFormat;
  /** For a sampler. The default is "filtering". */
  readonly samplerType?: SamplerType;
}

/** Describes a layout. Two layouts with the same entries are interchangeable. */
export interface BindGroupLayoutDescriptor extends Labelled {
  /** The bindings, in any order. */
  readonly entries: readonly BindGroupLayoutEntry[];
}

/** A range of a buffer. */
export interface BufferRange {
  /** The buffer. */
  readonly buffer: BufferHandle;
  /** The first byte. The default is 0. */
  readonly offset?: number;
  /** Bytes. The default reaches the end. */
  readonly size?: number;
}

/** What a bind group puts at one binding. */
export type BindGroupEntry =
  & { readonly binding: number }
  & (BufferRange | { readonly view: TextureViewHandle } | { readonly sampler: SamplerHandle });

/** Describes a bind group. It holds its layout and everything in it. */
export interface BindGroupDescriptor extends Labelled {
  /** The layout that it fills. */
  readonly layout: BindGroupLayoutHandle;
  /** One entry for each of the layout's, in any order. */
  readonly entries: readonly BindGroupEntry[];
}

/** Describes the passes that a bundle can be drawn in. */
export interface BundleDescriptor extends Labelled {
  /** The formats of the colour attachments. */
  readonly colors: readonly TextureFormat[];
  /** The format of the depth attachment, if there is one. */
  readonly depth?: TextureFormat;
  /** The default is 1. */
  readonly samples?: 1 | 4;
}

/** Describes a set of timestamps. It needs the feature "timestamp-query". */
export interface TimestampsDescriptor extends Labelled {
  /** 1 to 4096. */
  readonly count: number;
}
