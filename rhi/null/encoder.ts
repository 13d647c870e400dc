import type {
  BackendBundle,
  BackendComputePass,
  BackendEncoder,
  BackendRenderPass,
} from "../core/backend.ts";
import type { Region, Resource } from "../core/resource.ts";
import type { ComputePassDescriptor, Rectangle, RenderPassDescriptor, Rgba } from "../encoder.ts";
import type { IndexFormat } from "../formats.ts";
import type { Command } from "./commands.ts";
import { bytesOf, plainRegion, readRegion, writeRegion } from "./memory.ts";

type Buffer = Resource<"buffer">;

/** Records a pass of either kind, or a bundle. */
export class NullRecorder implements BackendRenderPass, BackendComputePass, BackendBundle {
  constructor(readonly commands: Command[] = []) {}

  setPipeline({ handle, label }: Resource<"renderPipeline"> | Resource<"computePipeline">): void {
    this.commands.push({ op: "setPipeline", pipeline: handle, label });
  }

  setBindGroup(index: number, group: Resource<"bindGroup">, offsets: ArrayLike<number> = []): void {
    this.commands.push({
      op: "setBindGroup",
      index,
      group: group.handle,
      dynamicOffsets: Array.from(offsets),
    });
  }

  setVertexBuffer(slot: number, buffer: Buffer, offset: number, size: number): void {
    this.commands.push({ op: "setVertexBuffer", slot, buffer: buffer.handle, offset, size });
  }

  setIndexBuffer(buffer: Buffer, format: IndexFormat, offset: number): void {
    this.commands.push({ op: "setIndexBuffer", buffer: buffer.handle, format, offset });
  }

  setViewport({ x, y, width, height }: Rectangle): void {
    this.commands.push({ op: "setViewport", x, y, width, height });
  }

  setScissor({ x, y, width, height }: Rectangle): void {
    this.commands.push({ op: "setScissor", x, y, width, height });
  }

  setStencilReference(reference: number): void {
    this.commands.push({ op: "setStencilReference", reference });
  }

  setBlendConstant(color: Rgba): void {
    this.commands.push({ op: "setBlendConstant", color: [...color] });
  }

  draw(
    vertexCount: number,
    instanceCount: number,
    firstVertex: number,
    firstInstance: number,
  ): void {
    this.commands.push({ op: "draw", vertexCount, instanceCount, firstVertex, firstInstance });
  }

  drawIndexed(
    indexCount: number,
    instanceCount: number,
    firstIndex: number,
    baseVertex: number,
    firstInstance: number,
  ): void {
    this.commands.push({
      op: "drawIndexed",
      indexCount,
      instanceCount,
      firstIndex,
      baseVertex,
      firstInstance,
    });
  }

  drawIndirect(buffer: Buffer, offset: number): void {
    this.commands.push({ op: "drawIndirect", buffer: buffer.handle, offset });
  }

  drawIndexedIndirect(buffer: Buffer, offset: number): void {
    this.commands.push({ op: "drawIndexedIndirect", buffer: buffer.handle, offset });
  }

  drawBundle(bundle: Resource<"bundle">): void {
    this.commands.push({
      op: "drawBundle",
      bundle: bundle.handle,
      commands: bundle.native as Command[],
    });
  }

  dispatch(x: number, y: number, z: number): void {
    this.commands.push({ op: "dispatch", x, y, z });
  }

  dispatchIndirect(buffer: Buffer, offset: number): void {
    this.commands.push({ op: "dispatchIndirect", buffer: buffer.handle, offset });
  }

  end(): void {
    this.commands.push({ op: "endPass" });
  }

  finish(): Command[] {
    return this.commands;
  }
}

export class NullEncoder implements BackendEncoder {
  readonly #commands: Command[] = [];
  /** Copies wait for the submission, so that they see the writes made while it was recorded. */
  readonly #copies: (() => void)[] = [];

  /** `commit` takes the commands, or throws to fail the submission. */
  constructor(readonly commit: (commands: Command[]) => void) {}

  beginRenderPass(descriptor: RenderPassDescriptor): BackendRenderPass {
    this.#commands.push({ op: "renderPass", ...structuredClone(descriptor) });
    return new NullRecorder(this.#commands);
  }

  beginComputePass(descriptor: ComputePassDescriptor): BackendComputePass {
    this.#commands.push({ op: "computePass", ...structuredClone(descriptor) });
    return new NullRecorder(this.#commands);
  }

  copyBuffer(from: Buffer, fromOffset: number, to: Buffer, toOffset: number, size: number): void {
    this.#commands.push({
      op: "copyBuffer",
      from: from.handle,
      fromOffset,
      to: to.handle,
      toOffset,
      size,
    });
    this.#copies.push(() =>
      bytesOf(to).set(bytesOf(from).subarray(fromOffset, fromOffset + size), toOffset)
    );
  }

  clearBuffer(buffer: Buffer, offset: number, size: number): void {
    this.#commands.push({ op: "clearBuffer", buffer: buffer.handle, offset, size });
    this.#copies.push(() => bytesOf(buffer).fill(0, offset, offset + size));
  }

  copyTexture(from: Region, to: Region): void {
    const regions = { fromRegion: plainRegion(from), toRegion: plainRegion(to) };
    this.#commands.push({
      op: "copyTexture",
      from: from.texture.handle,
      to: to.texture.handle,
      ...regions,
    });
    this.#copies.push(() => writeRegion(to, readRegion(from)));
  }

  copyBufferToTexture(from: Buffer, fromOffset: number, to: Region, bytesPerRow: number): void {
    const region = plainRegion(to);
    this.#commands.push({
      op: "copyBufferToTexture",
      from: from.handle,
      fromOffset,
      to: to.texture.handle,
      region,
    });
    this.#copies.push(() => writeRegion(to, bytesOf(from).subarray(fromOffset), bytesPerRow));
  }

  copyTextureToBuffer(from: Region, to: Buffer, toOffset: number): void {
    const region = plainRegion(from);
    this.#commands.push({
      op: "copyTextureToBuffer",
      from: from.texture.handle,
      region,
      to: to.handle,
      toOffset,
    });
    this.#copies.push(() => bytesOf(to).set(readRegion(from), toOffset));
  }

  submit(): void {
    this.#commands.push({ op: "submit" });
    this.commit(this.#commands);
    for (const copy of this.#copies) copy();
  }
}
