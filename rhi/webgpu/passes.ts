import type {
  BackendBundle,
  BackendComputePass,
  BackendDraws,
  BackendRenderPass,
} from "../core/backend.ts";
import type { Resource } from "../core/resource.ts";
import type { Rectangle, Rgba } from "../encoder.ts";
import type { IndexFormat } from "../formats.ts";
import { native } from "./resources.ts";

type Buffer = Resource<"buffer">;

/** Dynamic offsets pass through here, since WebGPU reads a typed array without allocating. */
let offsetWords = new Uint32Array(16);

class Binder<
  Encoder extends GPURenderPassEncoder | GPURenderBundleEncoder | GPUComputePassEncoder,
> {
  constructor(readonly encoder: Encoder) {}

  setBindGroup(
    index: number,
    group: Resource<"bindGroup">,
    offsets: ArrayLike<number> | undefined,
  ): void {
    if (offsets === undefined) return this.encoder.setBindGroup(index, native(group));
    if (offsets.length > offsetWords.length) offsetWords = new Uint32Array(offsets.length);
    for (let word = 0; word < offsets.length; word++) offsetWords[word] = offsets[word];
    this.encoder.setBindGroup(index, native(group), offsetWords, 0, offsets.length);
  }
}

class Draws<Encoder extends GPURenderPassEncoder | GPURenderBundleEncoder> extends Binder<Encoder>
  implements BackendDraws {
  setPipeline(pipeline: Resource<"renderPipeline">): void {
    this.encoder.setPipeline(native(pipeline));
  }

  setVertexBuffer(slot: number, buffer: Buffer, offset: number, size: number): void {
    // Each argument costs a conversion in the runtime, so defaults are left out.
    if (size === buffer.info.size) this.encoder.setVertexBuffer(slot, native(buffer));
    else this.encoder.setVertexBuffer(slot, native(buffer), offset, size);
  }

  setIndexBuffer(buffer: Buffer, format: IndexFormat, offset: number): void {
    // wgpu zeroes a buffer on first use, and panics if that use starts inside a word.
    if (offset % 4 !== 0) this.encoder.setIndexBuffer(native(buffer), format);
    this.encoder.setIndexBuffer(native(buffer), format, offset);
  }

  draw(
    vertexCount: number,
    instanceCount: number,
    firstVertex: number,
    firstInstance: number,
  ): void {
    if (instanceCount === 1 && (firstVertex | firstInstance) === 0) this.encoder.draw(vertexCount);
    else this.encoder.draw(vertexCount, instanceCount, firstVertex, firstInstance);
  }

  drawIndexed(
    indexCount: number,
    instanceCount: number,
    firstIndex: number,
    baseVertex: number,
    firstInstance: number,
  ): void {
    if (instanceCount === 1 && (firstIndex | baseVertex | firstInstance) === 0) {
      this.encoder.drawIndexed(indexCount);
    } else {
      this.encoder.drawIndexed(indexCount, instanceCount, firstIndex, baseVertex, firstInstance);
    }
  }

  drawIndirect(buffer: Buffer, offset: number): void {
    this.encoder.drawIndirect(native(buffer), offset);
  }

  drawIndexedIndirect(buffer: Buffer, offset: number): void {
    this.encoder.drawIndexedIndirect(native(buffer), offset);
  }
}

export class WebGpuBundle extends Draws<GPURenderBundleEncoder> implements BackendBundle {
  constructor(encoder: GPURenderBundleEncoder, readonly finish: () => GPURenderBundle) {
    super(encoder);
  }
}

export class WebGpuRenderPass extends Draws<GPURenderPassEncoder> implements BackendRenderPass {
  /** WebGPU starts a pass with a blend constant of zero, but wgpu insists on being told. */
  #hasBlendConstant = false;

  constructor(encoder: GPURenderPassEncoder, readonly afterEnd?: () => void) {
    super(encoder);
  }

  override setPipeline(pipeline: Resource<"renderPipeline">): void {
    if (pipeline.info.usesBlendConstant && !this.#hasBlendConstant) {
      this.setBlendConstant([0, 0, 0, 0]);
    }
    super.setPipeline(pipeline);
  }

  setViewport({ x, y, width, height }: Rectangle): void {
    this.encoder.setViewport(x, y, width, height, 0, 1);
  }

  setScissor({ x, y, width, height }: Rectangle): void {
    this.encoder.setScissorRect(x, y, width, height);
  }

  setStencilReference(reference: number): void {
    this.encoder.setStencilReference(reference);
  }

  setBlendConstant(color: Rgba): void {
    this.#hasBlendConstant = true;
    this.encoder.setBlendConstant([...color]);
  }

  drawBundle(bundle: Resource<"bundle">): void {
    if (bundle.info.usesBlendConstant && !this.#hasBlendConstant) {
      this.setBlendConstant([0, 0, 0, 0]);
    }
    this.encoder.executeBundles([native(bundle)]);
  }

  end(): void {
    this.encoder.end();
    this.afterEnd?.();
  }
}

export class WebGpuComputePass extends Binder<GPUComputePassEncoder> implements BackendComputePass {
  setPipeline(pipeline: Resource<"computePipeline">): void {
    this.encoder.setPipeline(native(pipeline));
  }

  dispatch(x: number, y: number, z: number): void {
    this.encoder.dispatchWorkgroups(x, y, z);
  }

  dispatchIndirect(buffer: Buffer, offset: number): void {
    this.encoder.dispatchWorkgroupsIndirect(native(buffer), offset);
  }

  end(): void {
    this.encoder.end();
  }
}
