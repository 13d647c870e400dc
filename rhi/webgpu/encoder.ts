import type {
  Attachments,
  BackendComputePass,
  BackendEncoder,
  BackendRenderPass,
} from "../core/backend.ts";
import { alignUp } from "../core/check.ts";
import type { Region, Resource } from "../core/resource.ts";
import type {
  ComputePassDescriptor,
  DepthAttachment,
  PassTimestamps,
  RenderPassDescriptor,
} from "../encoder.ts";
import { WebGpuComputePass, WebGpuRenderPass } from "./passes.ts";
import { native } from "./resources.ts";
import { SRGB_RESOLVES, type SrgbResolve } from "./srgb_resolve.ts";

type Buffer = Resource<"buffer">;

/** WebGPU copies several rows at once only at a pitch that is a multiple of this. */
export const ROW_ALIGNMENT = 256;

export function texelOrigin({ texture, mip, layer, x, y }: Region): GPUTexelCopyTextureInfo {
  return { texture: native(texture), mipLevel: mip, origin: [x, y, layer] };
}

export class WebGpuEncoder implements BackendEncoder {
  constructor(readonly encoder: GPUCommandEncoder, readonly submit: () => void) {}

  beginRenderPass(
    descriptor: RenderPassDescriptor,
    views: Attachments,
    set?: Resource<"timestamps">,
  ): BackendRenderPass {
    let detours: SrgbResolve[] | undefined;
    const colorAttachments = descriptor.colors.map(({ clear, store }, index) => {
      const resolve = views.resolves[index] && native(views.resolves[index]);
      const detour = resolve && SRGB_RESOLVES.get(resolve);
      if (detour) (detours ??= []).push(detour);
      return {
        view: native(views.colors[index]),
        resolveTarget: detour?.view ?? resolve,
        clearValue: clear && [...clear],
        loadOp: loadOp(clear),
        storeOp: storeOp(store),
      };
    });
    const pass = this.encoder.beginRenderPass({
      label: descriptor.label,
      colorAttachments,
      depthStencilAttachment: views.depth && depthAttachment(views.depth, descriptor.depth!),
      timestampWrites: set && timestampWrites(set, descriptor.timestamps!),
    });
    return new WebGpuRenderPass(
      pass,
      detours && (() => detours!.forEach((detour) => detour.copyToFrame(this.encoder))),
    );
  }

  beginComputePass(
    { label, timestamps }: ComputePassDescriptor,
    set?: Resource<"timestamps">,
  ): BackendComputePass {
    return new WebGpuComputePass(
      this.encoder.beginComputePass({
        label,
        timestampWrites: set && timestampWrites(set, timestamps!),
      }),
    );
  }

  copyBuffer(from: Buffer, fromOffset: number, to: Buffer, toOffset: number, size: number): void {
    this.encoder.copyBufferToBuffer(
      native(from),
      fromOffset,
      native(to),
      toOffset,
      alignUp(size, 4),
    );
  }

  clearBuffer(buffer: Buffer, offset: number, size: number): void {
    this.encoder.clearBuffer(native(buffer), offset, alignUp(size, 4));
  }

  copyTexture(from: Region, to: Region): void {
    this.encoder.copyTextureToTexture(texelOrigin(from), texelOrigin(to), [
      from.width,
      from.height,
      1,
    ]);
  }

  copyBufferToTexture(from: Buffer, offset: number, to: Region, bytesPerRow: number): void {
    if (bytesPerRow % ROW_ALIGNMENT === 0) {
      const bytes = { buffer: native(from), offset, bytesPerRow };
      return this.encoder.copyBufferToTexture(bytes, texelOrigin(to), [to.width, to.height, 1]);
    }
    for (const [bytes, texels, size] of unpaddedCopies(from, offset, to)) {
      this.encoder.copyBufferToTexture(bytes, texels, size);
    }
  }

  copyTextureToBuffer(from: Region, to: Buffer, offset: number): void {
    for (const [bytes, texels, size] of unpaddedCopies(to, offset, from)) {
      this.encoder.copyTextureToBuffer(texels, bytes, size);
    }
  }
}

/** One copy if the rows happen to be aligned, and otherwise one for each row. */
function* unpaddedCopies(
  resource: Buffer,
  offset: number,
  region: Region,
): Generator<[GPUTexelCopyBufferInfo, GPUTexelCopyTextureInfo, GPUExtent3D]> {
  const { width, height, rowBytes, rows, y } = region;
  const buffer = native(resource);
  const bytesPerRow = alignUp(rowBytes, ROW_ALIGNMENT);
  const copies = bytesPerRow === rowBytes ? 1 : rows;
  const band = height / copies;
  for (let index = 0; index < copies; index++) {
    const texels = texelOrigin({ ...region, y: y + index * band });
    yield [{ buffer, offset: offset + index * rowBytes, bytesPerRow }, texels, [width, band, 1]];
  }
}

function loadOp(clear: unknown): GPULoadOp {
  return clear === undefined ? "load" : "clear";
}

function storeOp(store = true): GPUStoreOp {
  return store ? "store" : "discard";
}

function depthAttachment(
  view: Resource<"textureView">,
  depth: DepthAttachment,
): GPURenderPassDepthStencilAttachment {
  const { stencil } = view.info.texture.info.traits;
  return {
    view: native(view),
    depthClearValue: depth.clear,
    depthLoadOp: loadOp(depth.clear),
    depthStoreOp: storeOp(depth.store),
    stencilClearValue: depth.stencilClear,
    stencilLoadOp: stencil ? loadOp(depth.stencilClear) : undefined,
    stencilStoreOp: stencil ? storeOp(depth.stencilStore) : undefined,
  };
}

function timestampWrites(
  set: Resource<"timestamps">,
  { begin, end }: PassTimestamps,
): GPURenderPassTimestampWrites {
  return { querySet: native(set), beginningOfPassWriteIndex: begin, endOfPassWriteIndex: end };
}
