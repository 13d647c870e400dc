import type { Labelled, TextureRegion } from "./descriptors.ts";
import type { IndexFormat } from "./formats.ts";
import type {
  BindGroupHandle,
  BufferHandle,
  BundleHandle,
  ComputePipelineHandle,
  RenderPipelineHandle,
  TextureHandle,
  TextureViewHandle,
  TimestampsHandle,
} from "./handles.ts";

/** Linear red, green, blue and alpha. */
export type Rgba = readonly [number, number, number, number];

/** A rectangle of an attachment in pixels, with the origin at the top left. */
export interface Rectangle {
  /** The left edge. */
  readonly x: number;
  /** The top edge. */
  readonly y: number;
  /** Above 0. */
  readonly width: number;
  /** Above 0. */
  readonly height: number;
}

/** A colour image that a pass draws into. */
export interface ColorAttachment {
  /** A "2d" view of one mip. */
  readonly view: TextureViewHandle;
  /** Where a multisampled `view` is averaged to when the pass ends. */
  readonly resolve?: TextureViewHandle;
  /** Fills the whole attachment first. Without it the contents are kept. */
  readonly clear?: Rgba;
  /** Whether the contents outlive the pass. The default is true. */
  readonly store?: boolean;
}

/** The depth and stencil image of a pass. */
export interface DepthAttachment {
  /** A "2d" view of one mip. */
  readonly view: TextureViewHandle;
  /** Fills the depth first, with 0 to 1. Without it the depth is kept. */
  readonly clear?: number;
  /** Whether the depth outlives the pass. The default is true. */
  readonly store?: boolean;
  /** Fills the stencil first, with 0 to 255. Without it the stencil is kept. */
  readonly stencilClear?: number;
  /** Whether the stencil outlives the pass. The default is true. */
  readonly stencilStore?: boolean;
}

/** Where a pass records the GPU's clock. At least one index is needed. */
export interface PassTimestamps {
  /** The set to write to. */
  readonly set: TimestampsHandle;
  /** The index written when the pass begins. */
  readonly begin?: number;
  /** The index written when it ends. */
  readonly end?: number;
}

/** Describes a compute pass. */
export interface ComputePassDescriptor extends Labelled {
  /** Times the pass. */
  readonly timestamps?: PassTimestamps;
}

/** Describes a render pass. All attachments have the same size and sample count. */
export interface RenderPassDescriptor extends Labelled {
  /** The colour attachments, in the order of the fragment stage's locations. */
  readonly colors: readonly ColorAttachment[];
  /** The depth attachment. */
  readonly depth?: DepthAttachment;
  /** Times the pass. */
  readonly timestamps?: PassTimestamps;
}

/** A copy between two different buffers. Offsets and size are multiples of 4. */
export interface BufferCopy {
  /** Needs "copy-src". */
  readonly from: BufferHandle;
  /** The default is 0. */
  readonly fromOffset?: number;
  /** Needs "copy-dst". */
  readonly to: BufferHandle;
  /** The default is 0. */
  readonly toOffset?: number;
  /** Bytes. Any number will do for a copy that reaches the end of both buffers. */
  readonly size: number;
}

/** A copy between textures of one format, or of its sRGB twin. Depth is copied whole. */
export interface TextureCopy {
  /** Needs "copy-src". */
  readonly from: TextureHandle;
  /** What to copy. */
  readonly fromRegion?: TextureRegion;
  /** Needs "copy-dst". */
  readonly to: TextureHandle;
  /** Where to put it. The size is that of `fromRegion`. */
  readonly toRegion?: Omit<TextureRegion, "width" | "height">;
}

/** A copy of rows from a buffer to a colour texture. */
export interface BufferToTextureCopy {
  /** Needs "copy-src". */
  readonly from: BufferHandle;
  /** A multiple of the texel or block size. The default is 0. */
  readonly fromOffset?: number;
  /**
   * From the start of one row to the next, as a multiple of 256. By default rows are unpadded, which
   * takes a copy for each row unless their length is such a multiple.
   */
  readonly bytesPerRow?: number;
  /** Needs "copy-dst". */
  readonly to: TextureHandle;
  /** What to fill. */
  readonly region?: TextureRegion;
}

/** A copy from a colour texture to unpadded rows in a buffer. */
export interface TextureToBufferCopy {
  /** Needs "copy-src". */
  readonly from: TextureHandle;
  /** What to copy. */
  readonly region?: TextureRegion;
  /** Needs "copy-dst". */
  readonly to: BufferHandle;
  /** A multiple of the texel or block size. The default is 0. */
  readonly toOffset?: number;
}

/** Records draws, in a pass or a bundle. It is valid only inside the callback that received it. */
export interface DrawRecorder {
  /** Sets the pipeline, whose formats must be those of the attachments. */
  setPipeline(pipeline: RenderPipelineHandle): void;
  /** Sets group 0 to 3, with one offset for each dynamic binding in binding order. */
  setBindGroup(index: number, group: BindGroupHandle, dynamicOffsets?: ArrayLike<number>): void;
  /** Sets the buffer of a vertex slot. The offset is a multiple of 4. */
  setVertexBuffer(slot: number, buffer: BufferHandle, offset?: number, size?: number): void;
  /** Sets the indices. The offset is a multiple of their width. */
  setIndexBuffer(buffer: BufferHandle, format: IndexFormat, offset?: number): void;
  /** Draws consecutive vertices. */
  draw(
    vertexCount: number,
    instanceCount?: number,
    firstVertex?: number,
    firstInstance?: number,
  ): void;
  /** Draws by index. */
  drawIndexed(
    indexCount: number,
    instanceCount?: number,
    firstIndex?: number,
    baseVertex?: number,
    firstInstance?: number,
  ): void;
  /** Draws with the four arguments of `draw`, read as 32-bit integers from a buffer. */
  drawIndirect(buffer: BufferHandle, offset: number): void;
  /** Draws with the five arguments of `drawIndexed`, read as 32-bit integers from a buffer. */
  drawIndexedIndirect(buffer: BufferHandle, offset: number): void;
}

/** Records a render pass. */
export interface RenderPass extends DrawRecorder {
  /** Maps clip space to a rectangle inside the attachments. */
  setViewport(rectangle: Rectangle): void;
  /** Discards fragments outside a rectangle of whole pixels inside the attachments. */
  setScissor(rectangle: Rectangle): void;
  /** Sets the value, 0 to 255, that stencil tests compare and "replace" writes. */
  setStencilReference(reference: number): void;
  /** Sets the colour of the "constant" blend factors. A pass starts with zero. */
  setBlendConstant(color: Rgba): void;
  /** Replays a bundle. Afterwards no pipeline, bind group or buffer is set. */
  drawBundle(bundle: BundleHandle): void;
}

/** Records a compute pass. It is valid only inside the callback that received it. */
export interface ComputePass {
  /** Sets the pipeline. */
  setPipeline(pipeline: ComputePipelineHandle): void;
  /** Sets group 0 to 3, with one offset for each dynamic binding in binding order. */
  setBindGroup(index: number, group: BindGroupHandle, dynamicOffsets?: ArrayLike<number>): void;
  /** Runs a grid of workgroups. Later dispatches see what it wrote. */
  dispatch(x: number, y?: number, z?: number): void;
  /** Runs a grid whose size is read as three 32-bit integers from a buffer. */
  dispatchIndirect(buffer: BufferHandle, offset: number): void;
}

/** Records one submission. It is valid only inside the callback that received it. */
export interface Encoder {
  /** Records a render pass. */
  renderPass(descriptor: RenderPassDescriptor, record: (pass: RenderPass) => void): void;
  /** Records a compute pass. */
  computePass(descriptor: ComputePassDescriptor, record: (pass: ComputePass) => void): void;
  /** Copies between buffers. */
  copyBuffer(copy: BufferCopy): void;
  /** Zeroes a "copy-dst" buffer, or a range of it in multiples of 4 bytes. */
  clearBuffer(buffer: BufferHandle, offset?: number, size?: number): void;
  /** Copies between textures. */
  copyTexture(copy: TextureCopy): void;
  /** Copies rows into a texture. Rows that are a multiple of 256 bytes are the fastest. */
  copyBufferToTexture(copy: BufferToTextureCopy): void;
  /** Copies rows out of a texture. Rows that are a multiple of 256 bytes are the fastest. */
  copyTextureToBuffer(copy: TextureToBufferCopy): void;
}
