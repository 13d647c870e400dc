/** What a backend implements. Every call has been validated before it gets here. */

import type { DeviceLimits, Feature } from "../capabilities.ts";
import type { ComputePassDescriptor, Rectangle, RenderPassDescriptor, Rgba } from "../encoder.ts";
import type { RhiError } from "../errors.ts";
import type { IndexFormat, TextureFormat } from "../formats.ts";
import type { ResourceKind } from "../handles.ts";
import type { Region, Resource, Targets } from "./resource.ts";

type Buffer = Resource<"buffer">;

/** A resource that a backend makes from its description alone, as a union that `kind` narrows. */
export type Described = { [Kind in ResourceKind]: Resource<Kind> }[Exclude<ResourceKind, "bundle">];

export interface Backend {
  readonly limits: DeviceLimits;
  readonly features: ReadonlySet<Feature>;
  /** Gives the backend somewhere to report a loss, or an error found after its call returned. */
  connect(report: (error: RhiError) => void): void;
  /** Returns the object to keep in `native`. */
  create(resource: Described): unknown;
  /** No later work uses the resource, but submitted work still may. */
  destroy(resource: Resource): void;
  beginBundle(label: string, targets: Targets): BackendBundle;
  beginCommands(): BackendEncoder;
  /** The data is not empty. The backend pads it with zeros to a multiple of 4. */
  writeBuffer(buffer: Buffer, offset: number, data: Uint8Array): void;
  writeTexture(region: Region, data: Uint8Array): void;
  readBuffer(buffer: Buffer, offset: number, size: number): Promise<Uint8Array>;
  readTexture(region: Region, repeated: boolean): Promise<Uint8Array>;
  readTimestamps(set: Resource<"timestamps">): Promise<BigUint64Array>;
  throttle(): Promise<void>;
  /** Resolves once the GPU is idle or lost, and every error so far has been reported. */
  flush(): Promise<void>;
  /** Resolves once every error so far has been reported. It does not wait for the GPU. */
  close(): Promise<void>;
}

interface BackendBinder {
  /** The offsets are the caller's, and may change after the call. */
  setBindGroup(
    index: number,
    group: Resource<"bindGroup">,
    offsets: ArrayLike<number> | undefined,
  ): void;
}

export interface BackendDraws extends BackendBinder {
  setPipeline(pipeline: Resource<"renderPipeline">): void;
  setVertexBuffer(slot: number, buffer: Buffer, offset: number, size: number): void;
  setIndexBuffer(buffer: Buffer, format: IndexFormat, offset: number): void;
  draw(
    vertexCount: number,
    instanceCount: number,
    firstVertex: number,
    firstInstance: number,
  ): void;
  drawIndexed(
    indexCount: number,
    instanceCount: number,
    firstIndex: number,
    baseVertex: number,
    firstInstance: number,
  ): void;
  drawIndirect(buffer: Buffer, offset: number): void;
  drawIndexedIndirect(buffer: Buffer, offset: number): void;
}

export interface BackendBundle extends BackendDraws {
  /** Returns the object to keep in `native`. */
  finish(): unknown;
}

export interface BackendRenderPass extends BackendDraws {
  setViewport(rectangle: Rectangle): void;
  setScissor(rectangle: Rectangle): void;
  setStencilReference(reference: number): void;
  setBlendConstant(color: Rgba): void;
  drawBundle(bundle: Resource<"bundle">): void;
  end(): void;
}

export interface BackendComputePass extends BackendBinder {
  setPipeline(pipeline: Resource<"computePipeline">): void;
  dispatch(x: number, y: number, z: number): void;
  dispatchIndirect(buffer: Buffer, offset: number): void;
  end(): void;
}

/** The resources that a render pass descriptor's handles name. */
export interface Attachments {
  readonly colors: readonly Resource<"textureView">[];
  readonly resolves: readonly (Resource<"textureView"> | undefined)[];
  readonly depth?: Resource<"textureView">;
  readonly width: number;
  readonly height: number;
  readonly targets: Targets;
}

export interface BackendEncoder {
  beginRenderPass(
    descriptor: RenderPassDescriptor,
    attachments: Attachments,
    set?: Resource<"timestamps">,
  ): BackendRenderPass;
  beginComputePass(
    descriptor: ComputePassDescriptor,
    set?: Resource<"timestamps">,
  ): BackendComputePass;
  /** Here and in `clearBuffer`, the backend rounds the size up to a multiple of 4. */
  copyBuffer(from: Buffer, fromOffset: number, to: Buffer, toOffset: number, size: number): void;
  clearBuffer(buffer: Buffer, offset: number, size: number): void;
  copyTexture(from: Region, to: Region): void;
  copyBufferToTexture(from: Buffer, offset: number, to: Region, bytesPerRow: number): void;
  copyTextureToBuffer(from: Region, to: Buffer, offset: number): void;
  submit(): void;
}

export interface BackendSurface {
  readonly format: TextureFormat;
  readonly notices: readonly string[];
  /** Returns the native view of a frame of this size, which is not empty. */
  acquire(width: number, height: number, transparent: boolean): unknown;
  /** `drawn` says whether any submitted pass had the frame as an attachment. */
  present(view: Resource<"textureView">, drawn: boolean): void;
  /** Never throws. A frame may still be acquired. */
  close(): void;
}
