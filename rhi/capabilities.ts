/** An optional ability of a device. */
export type Feature =
  | "timestamp-query"
  | "texture-compression-bc"
  | "texture-compression-etc2"
  | "texture-compression-astc"
  | "indirect-first-instance"
  | "float32-filterable"
  | "depth32float-stencil8"
  | "rg11b10ufloat-renderable"
  | "shader-f16";

/** The limits that a device reports, by their WebGPU names. */
export type LimitName =
  | "maxTextureDimension2D"
  | "maxTextureArrayLayers"
  | "maxBindGroups"
  | "maxBindingsPerBindGroup"
  | "maxDynamicUniformBuffersPerPipelineLayout"
  | "maxDynamicStorageBuffersPerPipelineLayout"
  | "maxSampledTexturesPerShaderStage"
  | "maxSamplersPerShaderStage"
  | "maxStorageBuffersPerShaderStage"
  | "maxStorageTexturesPerShaderStage"
  | "maxUniformBuffersPerShaderStage"
  | "maxUniformBufferBindingSize"
  | "maxStorageBufferBindingSize"
  | "minUniformBufferOffsetAlignment"
  | "minStorageBufferOffsetAlignment"
  | "maxVertexBuffers"
  | "maxBufferSize"
  | "maxVertexAttributes"
  | "maxVertexBufferArrayStride"
  | "maxColorAttachments"
  | "maxColorAttachmentBytesPerSample"
  | "maxComputeWorkgroupStorageSize"
  | "maxComputeInvocationsPerWorkgroup"
  | "maxComputeWorkgroupSizeX"
  | "maxComputeWorkgroupSizeY"
  | "maxComputeWorkgroupSizeZ"
  | "maxComputeWorkgroupsPerDimension";

/** How much a device can take. */
export type DeviceLimits = Readonly<Record<LimitName, number>>;

export const FEATURES: readonly Feature[] = [
  "timestamp-query",
  "texture-compression-bc",
  "texture-compression-etc2",
  "texture-compression-astc",
  "indirect-first-instance",
  "float32-filterable",
  "depth32float-stencil8",
  "rg11b10ufloat-renderable",
  "shader-f16",
];

/** The limits that every WebGPU device meets. */
export const DEFAULT_LIMITS: DeviceLimits = {
  maxTextureDimension2D: 8192,
  maxTextureArrayLayers: 256,
  maxBindGroups: 4,
  maxBindingsPerBindGroup: 1000,
  maxDynamicUniformBuffersPerPipelineLayout: 8,
  maxDynamicStorageBuffersPerPipelineLayout: 4,
  maxSampledTexturesPerShaderStage: 16,
  maxSamplersPerShaderStage: 16,
  maxStorageBuffersPerShaderStage: 8,
  maxStorageTexturesPerShaderStage: 4,
  maxUniformBuffersPerShaderStage: 12,
  maxUniformBufferBindingSize: 65536,
  maxStorageBufferBindingSize: 128 * 2 ** 20,
  minUniformBufferOffsetAlignment: 256,
  minStorageBufferOffsetAlignment: 256,
  maxVertexBuffers: 8,
  maxBufferSize: 256 * 2 ** 20,
  maxVertexAttributes: 16,
  maxVertexBufferArrayStride: 2048,
  maxColorAttachments: 8,
  maxColorAttachmentBytesPerSample: 32,
  maxComputeWorkgroupStorageSize: 16384,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupSizeY: 256,
  maxComputeWorkgroupSizeZ: 64,
  maxComputeWorkgroupsPerDimension: 65535,
};
