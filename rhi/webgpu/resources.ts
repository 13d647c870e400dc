/** Turns checked descriptions into WebGPU objects. */

import type { Described } from "../core/backend.ts";
import type { PipelineInfo, Resource } from "../core/resource.ts";
import type { BindGroupLayoutEntry, TextureUsage } from "../descriptors.ts";
import type { ResourceKind } from "../handles.ts";
import type { BlendComponent, DepthState, StencilFace } from "../pipeline_descriptors.ts";
import { createBuffer } from "./buffer_pool.ts";

interface Natives {
  buffer: GPUBuffer;
  texture: GPUTexture;
  textureView: GPUTextureView;
  sampler: GPUSampler;
  shader: GPUShaderModule;
  bindGroupLayout: GPUBindGroupLayout;
  bindGroup: GPUBindGroup;
  renderPipeline: GPURenderPipeline;
  computePipeline: GPUComputePipeline;
  bundle: GPURenderBundle;
  timestamps: GPUQuerySet;
}

export function native<Kind extends ResourceKind>(resource: Resource<Kind>): Natives[Kind] {
  return resource.native as Natives[Kind];
}

export function createNative(
  device: GPUDevice,
  resource: Exclude<Described, Resource<"shader">>,
): unknown {
  const { label } = resource;
  switch (resource.kind) {
    case "buffer":
      return createBuffer(device, resource);
    case "texture":
      return createTexture(device, resource);
    case "textureView":
      return createView(resource);
    case "sampler": {
      const { mipFilter, addressU, addressV, addressW, maxLod, ...same } = resource.info;
      return device.createSampler({
        label,
        ...same,
        mipmapFilter: mipFilter,
        addressModeU: addressU,
        addressModeV: addressV,
        addressModeW: addressW,
        lodMaxClamp: maxLod,
      });
    }
    case "bindGroupLayout":
      return device.createBindGroupLayout({
        label,
        entries: resource.info.entries.map(layoutEntry),
      });
    case "bindGroup":
      return device.createBindGroup({
        label,
        layout: native(resource.info.layout),
        entries: resource.info.bindings.map((entry) => ({
          binding: entry.binding,
          resource: "buffer" in entry
            ? { buffer: native(entry.buffer), offset: entry.offset, size: entry.size }
            : native(entry.resource),
        })),
      });
    case "renderPipeline":
      return device.createRenderPipeline(renderPipeline(device, resource));
    case "computePipeline":
      return device.createComputePipeline(computePipeline(device, resource));
    case "timestamps":
      return device.createQuerySet({ label, type: "timestamp", count: resource.info.count });
  }
}

/** What the compiler says of a pipeline that it refuses. Only the asynchronous calls pass that on. */
export function compilerMessageFor(
  device: GPUDevice,
  resource: Resource<"renderPipeline"> | Resource<"computePipeline">,
): Promise<string> {
  const attempt = resource.kind === "renderPipeline"
    ? device.createRenderPipelineAsync(renderPipeline(device, resource))
    : device.createComputePipelineAsync(computePipeline(device, resource));
  return attempt.then(() => "", (error: Error) => error.message);
}

/** Each texture's latest view. A render target's is made again for every frame, at some cost. */
const latestViews = new WeakMap<GPUTexture, { key: string; view: GPUTextureView }>();

function createView({ label, info }: Resource<"textureView">): GPUTextureView {
  const { kind, baseMip, mipCount, baseLayer, layerCount, depthOnly } = info;
  const key = `${kind} ${baseMip} ${mipCount} ${baseLayer} ${layerCount} ${depthOnly} ${label}`;
  const texture = native(info.texture);
  const latest = latestViews.get(texture);
  if (latest?.key === key) return latest.view;
  const view = texture.createView({
    label,
    dimension: kind,
    aspect: depthOnly ? "depth-only" : "all",
    baseMipLevel: baseMip,
    mipLevelCount: mipCount,
    baseArrayLayer: baseLayer,
    arrayLayerCount: layerCount,
  });
  latestViews.set(texture, { key, view });
  return view;
}

function createTexture(device: GPUDevice, { label, info }: Resource<"texture">): GPUTexture {
  const bits: Record<TextureUsage, number> = {
    "sampled": GPUTextureUsage.TEXTURE_BINDING,
    "storage": GPUTextureUsage.STORAGE_BINDING,
    "attachment": GPUTextureUsage.RENDER_ATTACHMENT,
    "copy-src": GPUTextureUsage.COPY_SRC,
    "copy-dst": GPUTextureUsage.COPY_DST,
  };
  const writable = info.samples === 1 && info.traits.sampleType !== "depth";
  return device.createTexture({
    label,
    size: [info.width, info.height, info.layers],
    mipLevelCount: info.mipLevels,
    sampleCount: info.samples,
    format: info.format,
    usage: info.usage.reduce((usage, name) => usage | bits[name], writable ? bits["copy-dst"] : 0),
  });
}

function layoutEntry(entry: BindGroupLayoutEntry): GPUBindGroupLayoutEntry {
  const { binding, kind, viewKind: viewDimension, sampleType, multisampled } = entry;
  const bits = {
    vertex: GPUShaderStage.VERTEX,
    fragment: GPUShaderStage.FRAGMENT,
    compute: GPUShaderStage.COMPUTE,
  };
  const visibility = entry.stages.reduce((stages, name) => stages | bits[name], 0);
  switch (kind) {
    case "sampler":
      return { binding, visibility, sampler: { type: entry.samplerType } };
    case "texture":
      return { binding, visibility, texture: { viewDimension, sampleType, multisampled } };
    case "storage-texture":
      return {
        binding,
        visibility,
        storageTexture: { access: "write-only", viewDimension, format: entry.format! },
      };
    default:
      return { binding, visibility, buffer: { type: kind, hasDynamicOffset: entry.dynamicOffset } };
  }
}

function pipelineLayout(device: GPUDevice, { layouts }: PipelineInfo): GPUPipelineLayout {
  return device.createPipelineLayout({ bindGroupLayouts: layouts.map(native) });
}

function stage({ shader, constants }: PipelineInfo, entryPoint: string): GPUProgrammableStage {
  return { module: native(shader), entryPoint, constants };
}

function computePipeline(
  device: GPUDevice,
  { label, info }: Resource<"computePipeline">,
): GPUComputePipelineDescriptor {
  return { label, layout: pipelineLayout(device, info), compute: stage(info, info.entry) };
}

function renderPipeline(
  device: GPUDevice,
  { label, info }: Resource<"renderPipeline">,
): GPURenderPipelineDescriptor {
  const { vertexBuffers = [], colors, depth, topology, stripIndexFormat, cull, frontFace } =
    info.descriptor;
  const buffers = vertexBuffers.map(({ stride, step, attributes }) => ({
    arrayStride: stride,
    stepMode: step,
    attributes: attributes.map(({ location, offset, format }) => ({
      shaderLocation: location,
      offset,
      format,
    })),
  }));
  const targets = colors.map(({ format, blend, writeMask }) => ({
    format,
    writeMask,
    blend: blend && { color: blendComponent(blend.color), alpha: blendComponent(blend.alpha) },
  }));
  return {
    label,
    layout: pipelineLayout(device, info),
    vertex: { ...stage(info, info.vertexEntry), buffers },
    fragment: info.fragmentEntry === undefined
      ? undefined
      : { ...stage(info, info.fragmentEntry), targets },
    primitive: { topology, stripIndexFormat, cullMode: cull, frontFace },
    depthStencil: depth && depthStencil(depth),
    multisample: {
      count: info.targets.samples,
      alphaToCoverageEnabled: info.descriptor.alphaToCoverage,
    },
  };
}

function blendComponent({ src, dst, operation }: BlendComponent): GPUBlendComponent {
  return { srcFactor: src, dstFactor: dst, operation };
}

function depthStencil(
  { format, write, compare, stencil = {}, bias = {} }: DepthState,
): GPUDepthStencilState {
  return {
    format,
    depthWriteEnabled: write,
    depthCompare: compare,
    stencilFront: stencilFace(stencil),
    stencilBack: stencilFace(stencil.back ?? stencil),
    stencilReadMask: stencil.readMask,
    stencilWriteMask: stencil.writeMask,
    depthBias: bias.constant,
    depthBiasSlopeScale: bias.slope,
    depthBiasClamp: bias.clamp,
  };
}

function stencilFace({ compare, fail, depthFail, pass }: StencilFace): GPUStencilFaceState {
  return { compare, failOp: fail, depthFailOp: depthFail, passOp: pass };
}
