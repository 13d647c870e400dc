/** What an adapter must offer. Hardware and software meet the same requirements. */

import { SelectionError } from "./error.ts";
import { concernsWindow, mustPresent, presentsByCopy } from "./presenting.ts";
import { printable, quote } from "./text.ts";
import type { AdapterFacts, Limits, Rejection, SelectionConfig } from "./types.ts";

/** WebGPU's default limits. The runtime raises every request to these, so less cannot open. */
const DEFAULT_LIMITS: Limits = {
  maxTextureDimension1D: 8192,
  maxTextureDimension2D: 8192,
  maxTextureDimension3D: 2048,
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
  maxStorageBufferBindingSize: 134217728,
  minUniformBufferOffsetAlignment: 256,
  minStorageBufferOffsetAlignment: 256,
  maxVertexBuffers: 8,
  maxBufferSize: 268435456,
  maxVertexAttributes: 16,
  maxVertexBufferArrayStride: 2048,
  maxInterStageShaderVariables: 16,
  maxColorAttachments: 8,
  maxColorAttachmentBytesPerSample: 32,
  maxComputeWorkgroupStorageSize: 16384,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupSizeY: 256,
  maxComputeWorkgroupSizeZ: 64,
  maxComputeWorkgroupsPerDimension: 65535,
};

const LIMIT_NAMES = new Set([
  ...Object.keys(DEFAULT_LIMITS),
  "maxBindGroupsPlusVertexBuffers",
  "maxImmediateSize",
  "maxStorageBuffersInVertexStage",
  "maxStorageBuffersInFragmentStage",
  "maxStorageTexturesInVertexStage",
  "maxStorageTexturesInFragmentStage",
]);

/** For an alignment, smaller is better. */
const isAlignment = (name: string): boolean => name.startsWith("min");

const fallsShort = (name: string, found: number, needed: number): boolean =>
  isAlignment(name) ? found > needed : found < needed;

/** The limits that an adapter must reach: the caller's, where they ask more than the defaults. */
export function neededLimits(config: SelectionConfig): Limits {
  const needed = { ...DEFAULT_LIMITS };
  for (const [name, value] of Object.entries(config.requiredLimits ?? {})) {
    if (value === undefined) continue;
    if (!LIMIT_NAMES.has(name) || !Number.isSafeInteger(value) || value < 0) {
      const problem = LIMIT_NAMES.has(name)
        ? `${quote(value)} is not a whole number of 0 or more`
        : "WebGPU has no such limit; use a name from GPUSupportedLimits";
      throw new SelectionError("bad-config", `Cannot require ${quote(name)}: ${problem}.`);
    }
    if (!(name in needed) || fallsShort(name, needed[name], value)) needed[name] = value;
  }
  return needed;
}

/** Those of an adapter's limits that fall short of what a config needs. */
export function limitShortfalls(limits: Limits, config: SelectionConfig): Limits {
  const short = Object.entries(neededLimits(config)).filter(([name, needed]) =>
    typeof limits[name] === "number" && fallsShort(name, limits[name], needed)
  );
  return Object.fromEntries(short.map(([name]) => [name, limits[name]]));
}

/** Every cause for which an adapter cannot serve, whether hardware or software. */
export function unmetRequirements(adapter: AdapterFacts, config: SelectionConfig): Rejection[] {
  const rejections = (adapter.rejections ?? [])
    .filter((rejection) => stillCounts(rejection, adapter, config))
    .map(({ code, message }): Rejection => ({ code, message: printable(message) }));

  const explained = rejections.some(({ code }) => code === "cannot-present");
  if (adapter.canPresent === false && mustPresent(config) && !explained) {
    rejections.push({ code: "cannot-present", message: "it cannot present to the window" });
  }

  const needed = neededLimits(config);
  const short = Object.entries(limitShortfalls(adapter.limits ?? {}, config)).map(([name, found]) =>
    `${name} is ${found} but must be at ${isAlignment(name) ? "most" : "least"} ${needed[name]}`
  );
  if (short.length > 0) rejections.push({ code: "limits", message: short.join(", ") });

  const missing = config.requiredFeatures?.filter((name) =>
    adapter.features?.includes(name) === false
  );
  if (missing?.length) {
    rejections.push({ code: "features", message: printable(`it lacks ${missing.join(", ")}`) });
  }
  return rejections;
}

/**
 * Whether a rejection in a saved report still applies. Those that follow from the facts and the
 * config are decided again. A fault still applies, unless it concerned a window and frames are now
 * to be copied.
 */
function stillCounts(
  rejection: Rejection,
  adapter: AdapterFacts,
  config: SelectionConfig,
): boolean {
  if (presentsByCopy(config) && concernsWindow(rejection)) return false;
  switch (rejection.code) {
    case "software-disabled":
      return false;
    case "cannot-present":
      return !config.headless && adapter.canPresent !== true;
    case "limits":
      return Object.keys(adapter.limits ?? {}).length === 0;
    case "features":
      return !adapter.features;
    default:
      return true;
  }
}
