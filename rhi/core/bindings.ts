import type { LimitName } from "../capabilities.ts";
import type {
  BindGroupDescriptor,
  BindGroupLayoutDescriptor,
  BindGroupLayoutEntry,
  BindingKind,
  BufferRange,
  ShaderStage,
} from "../descriptors.ts";
import type { SampleType } from "../formats.ts";
import { checkRange, getBuffer, refuseEmpty } from "./buffers.ts";
import {
  type Action,
  alignUp,
  checkAligned,
  checkChoice,
  checkFlags,
  checkInteger,
  checkList,
  refuse,
} from "./check.ts";
import type { Registry } from "./registry.ts";
import { type Binding, type DynamicBinding, nameOf, Resource } from "./resource.ts";
import { checkFormat, checkTextureUsage, TEXTURE_KINDS } from "./textures.ts";
import { ACCESS, UsageScope } from "./usage_scope.ts";

const STAGES: readonly ShaderStage[] = ["vertex", "fragment", "compute"];
const SAMPLE_TYPES: readonly SampleType[] = [
  "float",
  "unfilterable-float",
  "depth",
  "uint",
  "sint",
];
const STAGE_LIMITS: Readonly<Record<BindingKind, LimitName>> = {
  "uniform": "maxUniformBuffersPerShaderStage",
  "storage": "maxStorageBuffersPerShaderStage",
  "read-only-storage": "maxStorageBuffersPerShaderStage",
  "texture": "maxSampledTexturesPerShaderStage",
  "storage-texture": "maxStorageTexturesPerShaderStage",
  "sampler": "maxSamplersPerShaderStage",
};
const KINDS = Object.keys(STAGE_LIMITS) as BindingKind[];

export function defineLayout(
  registry: Registry,
  descriptor: BindGroupLayoutDescriptor,
): Resource<"bindGroupLayout"> {
  const { label = "" } = descriptor;
  const action = `create ${nameOf("bindGroupLayout", label)}`;
  checkList(action, "entries", descriptor.entries, registry.limits.maxBindingsPerBindGroup);
  const entries = descriptor.entries.map((entry) => checkLayoutEntry(registry, action, entry))
    .sort((a, b) => a.binding - b.binding);
  const repeat = entries.find((entry, index) => entry.binding === entries[index - 1]?.binding);
  if (repeat) refuse("invalid-argument", action, `binding ${repeat.binding} appears twice`);
  checkBindingCounts(registry, action, entries);
  return new Resource("bindGroupLayout", label, { entries, signature: JSON.stringify(entries) });
}

/** Returns the entry with its defaults, and without the fields that its kind ignores. */
function checkLayoutEntry(
  registry: Registry,
  creating: string,
  entry: BindGroupLayoutEntry,
): BindGroupLayoutEntry {
  const {
    binding,
    kind,
    viewKind = "2d",
    sampleType = "float",
    samplerType = "filtering",
    format,
  } = entry;
  checkInteger(
    creating,
    "a binding",
    binding,
    0,
    registry.limits.maxBindingsPerBindGroup - 1,
    "limit-exceeded",
  );
  const action = `${creating} with binding ${binding}`;
  checkChoice(action, "kind", kind, KINDS);
  checkFlags(action, "stages", entry.stages, STAGES);
  const common = { binding, kind, stages: STAGES.filter((stage) => entry.stages.includes(stage)) };
  if (kind.startsWith("storage") && common.stages.includes("vertex")) {
    refuse(
      "unsupported",
      action,
      `the vertex stage cannot write; use "read-only-storage" or "texture"`,
    );
  }
  if (entry.dynamicOffset && (kind === "sampler" || kind.endsWith("texture"))) {
    refuse("invalid-argument", action, "only a buffer can have a dynamic offset");
  }
  switch (kind) {
    case "sampler":
      checkChoice(action, "samplerType", samplerType, ["filtering", "non-filtering", "comparison"]);
      return { ...common, samplerType };
    case "texture":
      checkChoice(action, "viewKind", viewKind, TEXTURE_KINDS);
      checkChoice(action, "sampleType", sampleType, SAMPLE_TYPES);
      if (entry.multisampled && (viewKind !== "2d" || sampleType === "float")) {
        refuse(
          "invalid-argument",
          action,
          `a multisampled texture is "2d" and cannot have the sample type "float"`,
        );
      }
      return { ...common, viewKind, sampleType, multisampled: Boolean(entry.multisampled) };
    case "storage-texture":
      checkChoice(action, "viewKind", viewKind, ["2d", "2d-array"]);
      if (!checkFormat(registry, action, format).storage) {
        refuse("unsupported", action, `${format} cannot be a storage texture`);
      }
      return { ...common, viewKind, format };
    default:
      return { ...common, dynamicOffset: Boolean(entry.dynamicOffset) };
  }
}

/** Checks the limits on bindings, which hold for one layout and for all of a pipeline's together. */
export function checkBindingCounts(
  registry: Registry,
  action: Action,
  entries: readonly BindGroupLayoutEntry[],
): void {
  const counts = new Map<string, number>();
  const count = (limit: LimitName, what: string): void => {
    const total = (counts.get(limit + what) ?? 0) + 1;
    counts.set(limit + what, total);
    if (total > registry.limits[limit]) {
      refuse(
        "limit-exceeded",
        action,
        `${what} exceed ${limit}, which is ${registry.limits[limit]}`,
      );
    }
  };
  for (const { kind, stages, dynamicOffset } of entries) {
    for (const stage of stages) count(STAGE_LIMITS[kind], `the ${stage} stage's bindings`);
    if (dynamicOffset) {
      count(
        `maxDynamic${kind === "uniform" ? "Uniform" : "Storage"}BuffersPerPipelineLayout`,
        "the dynamic offsets",
      );
    }
  }
}

export function defineBindGroup(
  registry: Registry,
  descriptor: BindGroupDescriptor,
): Resource<"bindGroup"> {
  const { label = "", entries } = descriptor;
  const creating = (): string => `create ${nameOf("bindGroup", label)}`;
  const layout = registry.get(creating, descriptor.layout, "bindGroupLayout");
  checkList(creating, "entries", entries);
  if (entries.length > layout.info.entries.length) {
    refuse(
      "incompatible",
      creating,
      `it has ${entries.length} entries, and ${layout} has ${layout.info.entries.length}`,
    );
  }
  const scope = new UsageScope("bind group");
  const dynamic: DynamicBinding[] = [];
  const bindings = layout.info.entries.map((slot): Binding => {
    const { binding, kind } = slot;
    const action = (): string => `${creating()} with binding ${binding}`;
    const entry = entries.find((candidate) => candidate.binding === binding);
    if (entry === undefined) {
      refuse("missing-binding", creating, `${layout} needs a ${kind} at binding ${binding}`);
    }
    const access = kind.startsWith("storage") ? ACCESS.storage : ACCESS.read;
    const field = kind === "sampler" ? "sampler" : kind.endsWith("texture") ? "view" : "buffer";
    if (field === "sampler" && "sampler" in entry) {
      const resource = registry.get(action, entry.sampler, "sampler");
      checkSampler(action, slot, resource);
      return { binding, resource };
    }
    if (field === "view" && "view" in entry) {
      const resource = registry.get(action, entry.view, "textureView");
      checkView(registry, action, slot, resource);
      scope.add(action, resource, access);
      return { binding, resource };
    }
    if (field === "buffer" && "buffer" in entry) {
      const { buffer, offset, size, alignment } = checkBufferBinding(registry, action, kind, entry);
      scope.add(action, buffer, access);
      if (slot.dynamicOffset) {
        dynamic.push({ alignment, maxOffset: Math.max(buffer.info.size - offset - size, 0) });
      }
      return { binding, buffer, offset, size };
    }
    refuse("incompatible", action, `${layout} has a ${kind} there; give the entry a ${field}`);
  });
  const held = bindings.map((entry) => "buffer" in entry ? entry.buffer : entry.resource);
  return new Resource("bindGroup", label, { layout, bindings, dynamic, uses: scope.list() }, [
    layout,
    ...held,
  ]);
}

function checkBufferBinding(
  registry: Registry,
  action: Action,
  kind: BindingKind,
  range: BufferRange,
): { buffer: Resource<"buffer">; offset: number; size: number; alignment: number } {
  const { offset = 0 } = range;
  const type = kind === "uniform" ? "Uniform" : "Storage";
  const buffer = getBuffer(registry, action, range.buffer, kind === "uniform" ? kind : "storage");
  const alignment = registry.limits[`min${type}BufferOffsetAlignment`];
  let size = checkRange(action, buffer, offset, range.size, alignment);
  if (size === 0) refuseEmpty(action, buffer, offset);
  if (offset + size === buffer.info.size) size = alignUp(size, 4);
  const name = `the size bound of ${buffer}`;
  checkInteger(
    action,
    name,
    size,
    1,
    registry.limits[`max${type}BufferBindingSize`],
    "limit-exceeded",
  );
  checkAligned(action, name, size, 4);
  return { buffer, offset, size, alignment };
}

function checkSampler(
  action: Action,
  slot: BindGroupLayoutEntry,
  sampler: Resource<"sampler">,
): void {
  const { compare, magFilter, minFilter, mipFilter } = sampler.info;
  const filters = [magFilter, minFilter, mipFilter].includes("linear");
  const type = compare ? "comparison" : filters ? "filtering" : "non-filtering";
  if (
    type !== slot.samplerType && !(type === "non-filtering" && slot.samplerType === "filtering")
  ) {
    refuse(
      "incompatible",
      action,
      `${sampler} is "${type}", and the layout's samplerType is "${slot.samplerType}"`,
    );
  }
}

function checkView(
  registry: Registry,
  action: Action,
  slot: BindGroupLayoutEntry,
  view: Resource<"textureView">,
): void {
  const { texture, kind, mipCount, depthOnly } = view.info;
  const { format, samples, traits } = texture.info;
  const mismatch = (found: string, wanted: string): never =>
    refuse("incompatible", action, `${view} ${found}, and the layout wants ${wanted}`);
  checkTextureUsage(action, texture, slot.kind === "texture" ? "sampled" : "storage");
  if (kind !== slot.viewKind) mismatch(`is "${kind}"`, `"${slot.viewKind}"`);
  if (slot.kind === "storage-texture") {
    if (format !== slot.format) mismatch(`is ${format}`, `${slot.format}`);
    if (mipCount !== 1) mismatch(`has ${mipCount} mips`, "one");
    return;
  }
  if (samples > 1 !== slot.multisampled) {
    mismatch(`has ${samples} samples`, slot.multisampled ? "4" : "1");
  }
  if (traits.stencil && !depthOnly) mismatch("includes stencil", "a view made with depthOnly");
  const filterable = traits.sampleType === "unfilterable-float" &&
    registry.features.has("float32-filterable");
  const type = filterable ? "float" : traits.sampleType;
  if (
    type !== slot.sampleType && !(slot.sampleType === "unfilterable-float" && !type.endsWith("int"))
  ) {
    mismatch(`is ${format}, with the sample type "${type}"`, `"${slot.sampleType}"`);
  }
}
