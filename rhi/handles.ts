/** The kinds of resource that a device creates. */
export type ResourceKind =
  | "buffer"
  | "texture"
  | "textureView"
  | "sampler"
  | "shader"
  | "bindGroupLayout"
  | "bindGroup"
  | "renderPipeline"
  | "computePipeline"
  | "bundle"
  | "timestamps";

/** A number that names one resource of one device. It is never zero and never issued twice. */
export type Handle<Kind extends ResourceKind> = number & { readonly kind: Kind };

/** Names a buffer. */
export type BufferHandle = Handle<"buffer">;
/** Names a texture. */
export type TextureHandle = Handle<"texture">;
/** Names a range of a texture's mips and layers. */
export type TextureViewHandle = Handle<"textureView">;
/** Names a sampler. */
export type SamplerHandle = Handle<"sampler">;
/** Names a compiled shader. */
export type ShaderHandle = Handle<"shader">;
/** Names a bind group layout. */
export type BindGroupLayoutHandle = Handle<"bindGroupLayout">;
/** Names a bind group. */
export type BindGroupHandle = Handle<"bindGroup">;
/** Names a render pipeline. */
export type RenderPipelineHandle = Handle<"renderPipeline">;
/** Names a compute pipeline. */
export type ComputePipelineHandle = Handle<"computePipeline">;
/** Names recorded draws. */
export type BundleHandle = Handle<"bundle">;
/** Names a set of GPU timestamps. */
export type TimestampsHandle = Handle<"timestamps">;
/** A handle of any kind. */
export type AnyHandle = Handle<ResourceKind>;
