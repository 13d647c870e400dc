import type { TextureRegion } from "../descriptors.ts";
import type { ComputePassDescriptor, Rectangle, RenderPassDescriptor, Rgba } from "../encoder.ts";
import type { IndexFormat } from "../formats.ts";
import type {
  BindGroupHandle,
  BufferHandle,
  BundleHandle,
  ComputePipelineHandle,
  RenderPipelineHandle,
  TextureHandle,
  TextureViewHandle,
} from "../handles.ts";

/** One recorded call, as plain data. `op` is the method's name, and defaults are filled in. */
export type Command =
  | { op: "writeBuffer"; buffer: BufferHandle; offset: number; size: number }
  | { op: "writeTexture"; texture: TextureHandle; region: Required<TextureRegion> }
  | ({ op: "renderPass" } & RenderPassDescriptor)
  | ({ op: "computePass" } & ComputePassDescriptor)
  | { op: "endPass" }
  | { op: "setPipeline"; pipeline: RenderPipelineHandle | ComputePipelineHandle; label: string }
  | { op: "setBindGroup"; index: number; group: BindGroupHandle; dynamicOffsets: number[] }
  | { op: "setVertexBuffer"; slot: number; buffer: BufferHandle; offset: number; size: number }
  | { op: "setIndexBuffer"; buffer: BufferHandle; format: IndexFormat; offset: number }
  | ({ op: "setViewport" | "setScissor" } & Rectangle)
  | { op: "setStencilReference"; reference: number }
  | { op: "setBlendConstant"; color: Rgba }
  | {
    op: "draw";
    vertexCount: number;
    instanceCount: number;
    firstVertex: number;
    firstInstance: number;
  }
  | {
    op: "drawIndexed";
    indexCount: number;
    instanceCount: number;
    firstIndex: number;
    baseVertex: number;
    firstInstance: number;
  }
  | {
    op: "drawIndirect" | "drawIndexedIndirect" | "dispatchIndirect";
    buffer: BufferHandle;
    offset: number;
  }
  | { op: "drawBundle"; bundle: BundleHandle; commands: readonly Command[] }
  | { op: "dispatch"; x: number; y: number; z: number }
  | {
    op: "copyBuffer";
    from: BufferHandle;
    fromOffset: number;
    to: BufferHandle;
    toOffset: number;
    size: number;
  }
  | { op: "clearBuffer"; buffer: BufferHandle; offset: number; size: number }
  | {
    op: "copyTexture";
    from: TextureHandle;
    fromRegion: Required<TextureRegion>;
    to: TextureHandle;
    toRegion: Required<TextureRegion>;
  }
  | {
    op: "copyBufferToTexture";
    from: BufferHandle;
    fromOffset: number;
    to: TextureHandle;
    region: Required<TextureRegion>;
  }
  | {
    op: "copyTextureToBuffer";
    from: TextureHandle;
    region: Required<TextureRegion>;
    to: BufferHandle;
    toOffset: number;
  }
  | { op: "submit" }
  | { op: "acquire"; surface: string; width: number; height: number }
  | { op: "present"; surface: string; view: TextureViewHandle };
