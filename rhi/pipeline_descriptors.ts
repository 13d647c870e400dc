import type { CompareFunction, Labelled } from "./descriptors.ts";
import type { IndexFormat, TextureFormat, VertexFormat } from "./formats.ts";
import type { BindGroupLayoutHandle, ShaderHandle } from "./handles.ts";

/** How vertices join into primitives. */
export type Topology =
  | "point-list"
  | "line-list"
  | "line-strip"
  | "triangle-list"
  | "triangle-strip";

/** One input of the vertex stage. */
export interface VertexAttribute {
  /** The shader's `@location`. */
  readonly location: number;
  /** Bytes from the start of the element. */
  readonly offset: number;
  /** How it is stored. */
  readonly format: VertexFormat;
}

/** How the buffer in one vertex slot is read. */
export interface VertexBufferLayout {
  /** Bytes from one element to the next, a multiple of 4. With 0, all read the first. */
  readonly stride: number;
  /** The default is "vertex". */
  readonly step?: "vertex" | "instance";
  /** What an element contains. */
  readonly attributes: readonly VertexAttribute[];
}

/** What a colour is multiplied by when blending. */
export type BlendFactor =
  | "zero"
  | "one"
  | "src"
  | "one-minus-src"
  | "src-alpha"
  | "one-minus-src-alpha"
  | "dst"
  | "one-minus-dst"
  | "dst-alpha"
  | "one-minus-dst-alpha"
  | "src-alpha-saturated"
  | "constant"
  | "one-minus-constant";

/** How two weighted colours combine. "min" and "max" need both factors to be "one". */
export type BlendOperation = "add" | "subtract" | "reverse-subtract" | "min" | "max";

/** One blend equation. */
export interface BlendComponent {
  /** The weight of the new colour. */
  readonly src: BlendFactor;
  /** The weight of the stored colour. */
  readonly dst: BlendFactor;
  /** The default is "add". */
  readonly operation?: BlendOperation;
}

/** How a fragment mixes with what is stored. */
export interface BlendState {
  /** For red, green and blue. */
  readonly color: BlendComponent;
  /** For alpha. */
  readonly alpha: BlendComponent;
}

/** One output of the fragment stage. */
export interface ColorTarget {
  /** The attachment's format. */
  readonly format: TextureFormat;
  /** The default replaces what is stored. */
  readonly blend?: BlendState;
  /** The sum of red 1, green 2, blue 4 and alpha 8. The default is 15. */
  readonly writeMask?: number;
}

/** What happens to a stored stencil value. */
export type StencilOperation =
  | "keep"
  | "zero"
  | "replace"
  | "invert"
  | "increment-clamp"
  | "decrement-clamp"
  | "increment-wrap"
  | "decrement-wrap";

/** The stencil test of one side. Operations default to "keep". */
export interface StencilFace {
  /** The default is "always". */
  readonly compare?: CompareFunction;
  /** When the stencil test fails. */
  readonly fail?: StencilOperation;
  /** When the stencil test passes and the depth test fails. */
  readonly depthFail?: StencilOperation;
  /** When both pass. */
  readonly pass?: StencilOperation;
}

/** The stencil test. */
export interface StencilState extends StencilFace {
  /** A different test for back faces. */
  readonly back?: StencilFace;
  /** The bits compared. The default is 255. */
  readonly readMask?: number;
  /** The bits written. The default is 255. */
  readonly writeMask?: number;
}

/** An offset added to the depth of triangles. Each part defaults to 0. */
export interface DepthBias {
  /** In the smallest steps that the format can hold. */
  readonly constant?: number;
  /** Times the triangle's depth slope. */
  readonly slope?: number;
  /** The largest total; 0 sets no bound. */
  readonly clamp?: number;
}

/** The depth and stencil tests. */
export interface DepthState {
  /** The attachment's format. */
  readonly format: TextureFormat;
  /** Whether passing fragments store their depth. */
  readonly write: boolean;
  /** The depth test. */
  readonly compare: CompareFunction;
  /** Needs a format with stencil. */
  readonly stencil?: StencilState;
  /** Needs a triangle topology. */
  readonly bias?: DepthBias;
}

/** What both kinds of pipeline have. A pipeline holds its shader and layouts. */
export interface PipelineDescriptor extends Labelled {
  /** The shader with the entry points. */
  readonly shader: ShaderHandle;
  /** The layouts of bind groups 0 to 3. A group must be set for each before drawing. */
  readonly layouts: readonly BindGroupLayoutHandle[];
  /** Values for the shader's `override` declarations. */
  readonly constants?: Readonly<Record<string, number>>;
}

/** Describes a render pipeline. */
export interface RenderPipelineDescriptor extends PipelineDescriptor {
  /** The default is "vertex_main". */
  readonly vertexEntry?: string;
  /** The default is "fragment_main", or no fragment stage when `colors` is empty. */
  readonly fragmentEntry?: string;
  /** One layout for each vertex slot. */
  readonly vertexBuffers?: readonly VertexBufferLayout[];
  /** The default is "triangle-list". */
  readonly topology?: Topology;
  /** The index format that a strip is drawn with; indexed strips need it. */
  readonly stripIndexFormat?: IndexFormat;
  /** The default is "none". */
  readonly cull?: "none" | "front" | "back";
  /** The default is "ccw". */
  readonly frontFace?: "ccw" | "cw";
  /** The default is 1. */
  readonly samples?: 1 | 4;
  /** Turns the first target's alpha into a sample mask. Needs 4 samples. */
  readonly alphaToCoverage?: boolean;
  /** One target for each colour attachment. */
  readonly colors: readonly ColorTarget[];
  /** Present exactly when the pass has a depth attachment. */
  readonly depth?: DepthState;
}

/** Describes a compute pipeline. */
export interface ComputePipelineDescriptor extends PipelineDescriptor {
  /** The default is "compute_main". */
  readonly entry?: string;
}
