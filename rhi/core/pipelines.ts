import { FORMATS, type TextureFormat, vertexFormatBytes } from "../formats.ts";
import type {
  BlendFactor,
  ColorTarget,
  ComputePipelineDescriptor,
  DepthState,
  PipelineDescriptor,
  RenderPipelineDescriptor,
  StencilOperation,
  Topology,
  VertexBufferLayout,
} from "../pipeline_descriptors.ts";
import { checkBindingCounts } from "./bindings.ts";
import {
  type Action,
  alignUp,
  checkAligned,
  checkChoice,
  checkFloat,
  checkInteger,
  checkList,
  quote,
  refuse,
} from "./check.ts";
import type { Registry } from "./registry.ts";
import { nameOf, type PipelineInfo, Resource, type Targets, type VertexSlot } from "./resource.ts";
import { COMPARE_FUNCTIONS } from "./samplers.ts";
import { checkRenderable } from "./textures.ts";

export const BIND_GROUP_COUNT = 4;

const TOPOLOGIES: readonly Topology[] = [
  "point-list",
  "line-list",
  "line-strip",
  "triangle-list",
  "triangle-strip",
];
const BLEND_FACTORS: readonly BlendFactor[] = [
  "zero",
  "one",
  "src",
  "one-minus-src",
  "src-alpha",
  "one-minus-src-alpha",
  "dst",
  "one-minus-dst",
  "dst-alpha",
  "one-minus-dst-alpha",
  "src-alpha-saturated",
  "constant",
  "one-minus-constant",
];
const STENCIL_OPERATIONS: readonly StencilOperation[] = [
  "keep",
  "zero",
  "replace",
  "invert",
  "increment-clamp",
  "decrement-clamp",
  "increment-wrap",
  "decrement-wrap",
];

export function checkTargets(
  registry: Registry,
  action: Action,
  colors: readonly TextureFormat[],
  depth: TextureFormat | undefined,
  samples: number,
): Targets {
  const { maxColorAttachments, maxColorAttachmentBytesPerSample } = registry.limits;
  checkList(action, "colors", colors, maxColorAttachments);
  checkChoice(action, "samples", samples, [1, 4]);
  if (colors.length === 0 && depth === undefined) {
    refuse("invalid-argument", action, "it needs a colour or depth attachment");
  }
  let bytes = 0;
  for (const format of colors) {
    const traits = checkRenderable(registry, action, format, samples);
    if (traits.sampleType === "depth") {
      refuse("incompatible", action, `${format} is not a colour format`);
    }
    bytes = alignUp(bytes, traits.targetAlignment) + traits.targetBytes;
  }
  checkInteger(
    action,
    "the colour bytes per sample",
    bytes,
    0,
    maxColorAttachmentBytesPerSample,
    "limit-exceeded",
  );
  if (
    depth !== undefined && checkRenderable(registry, action, depth, samples).sampleType !== "depth"
  ) {
    refuse("incompatible", action, `${depth} is not a depth format`);
  }
  const signature = `[${colors.join(", ")}] with ${depth ?? "no depth"} at ${samples}x`;
  return { colors: [...colors], depth, samples, signature };
}

function checkProgram(
  registry: Registry,
  action: Action,
  descriptor: PipelineDescriptor,
  entries: string[],
): PipelineInfo {
  const shader = registry.get(action, descriptor.shader, "shader");
  for (const entry of entries) {
    if (typeof entry !== "string" || entry === "" || !shader.info.code.includes(entry)) {
      refuse("incompatible", action, `${shader} has no entry point ${quote(entry)}`);
    }
  }
  checkList(action, "layouts", descriptor.layouts, BIND_GROUP_COUNT);
  const layouts = Array.from(
    descriptor.layouts,
    (layout) => registry.get(action, layout, "bindGroupLayout"),
  );
  checkBindingCounts(registry, action, layouts.flatMap((layout) => layout.info.entries));
  const { constants } = descriptor;
  for (const [name, value] of Object.entries(constants ?? {})) {
    checkFloat(action, `constant ${quote(name)}`, value);
  }
  return { shader, layouts, constants };
}

export function defineComputePipeline(
  registry: Registry,
  descriptor: ComputePipelineDescriptor,
): Resource<"computePipeline"> {
  const { label = "", entry = "compute_main" } = descriptor;
  const action = `create ${nameOf("computePipeline", label)}`;
  const program = checkProgram(registry, action, descriptor, [entry]);
  const holds = [program.shader, ...program.layouts];
  return new Resource("computePipeline", label, { ...program, entry }, holds);
}

export function defineRenderPipeline(
  registry: Registry,
  descriptor: RenderPipelineDescriptor,
): Resource<"renderPipeline"> {
  const { label = "", vertexEntry = "vertex_main", topology = "triangle-list", samples = 1 } =
    descriptor;
  const { colors, depth, stripIndexFormat } = descriptor;
  const action = `create ${nameOf("renderPipeline", label)}`;
  checkList(action, "colors", colors);
  const { fragmentEntry = colors.length > 0 ? "fragment_main" : undefined } = descriptor;
  const entries = fragmentEntry === undefined ? [vertexEntry] : [vertexEntry, fragmentEntry];
  const program = checkProgram(registry, action, descriptor, entries);
  const targets = checkTargets(
    registry,
    action,
    colors.map((color) => color.format),
    depth?.format,
    samples,
  );
  const slots = checkVertexBuffers(registry, action, descriptor.vertexBuffers ?? []);

  checkChoice(action, "topology", topology, TOPOLOGIES);
  checkChoice(action, "cull", descriptor.cull ?? "none", ["none", "front", "back"]);
  checkChoice(action, "frontFace", descriptor.frontFace ?? "ccw", ["ccw", "cw"]);
  const strip = topology.endsWith("strip") ? stripIndexFormat ?? "none" : undefined;
  if (stripIndexFormat !== undefined) {
    checkChoice(action, "stripIndexFormat", stripIndexFormat, ["uint16", "uint32"]);
    if (strip === undefined) {
      refuse("invalid-argument", action, `stripIndexFormat is for strips, not ${topology}`);
    }
  }
  if (descriptor.alphaToCoverage && (samples === 1 || colors.length === 0)) {
    refuse("invalid-argument", action, "alphaToCoverage needs 4 samples and a colour target");
  }
  for (const color of colors) checkColorTarget(action, color);
  if (depth !== undefined) checkDepthState(action, depth, topology);

  const usesBlendConstant = colors.some(({ blend }) =>
    blend &&
    [blend.color, blend.alpha].some(({ src, dst }) =>
      src.endsWith("constant") || dst.endsWith("constant")
    )
  );
  const info = {
    ...program,
    descriptor,
    vertexEntry,
    fragmentEntry,
    targets,
    slots,
    strip,
    usesBlendConstant,
  };
  return new Resource("renderPipeline", label, info, [program.shader, ...program.layouts]);
}

function checkVertexBuffers(
  registry: Registry,
  creating: string,
  layouts: readonly VertexBufferLayout[],
): VertexSlot[] {
  const { maxVertexBuffers, maxVertexAttributes, maxVertexBufferArrayStride } = registry.limits;
  checkList(creating, "vertexBuffers", layouts, maxVertexBuffers);
  const locations = new Set<number>();
  return layouts.map(({ stride, step = "vertex", attributes }, slot) => {
    const action = `${creating} with vertex slot ${slot}`;
    checkInteger(action, "stride", stride, 0, maxVertexBufferArrayStride, "limit-exceeded");
    checkAligned(action, "stride", stride, 4);
    checkChoice(action, "step", step, ["vertex", "instance"]);
    checkList(action, "attributes", attributes);
    if (attributes.length === 0) refuse("invalid-argument", action, "it has no attributes");
    let span = 0;
    for (const { location, offset, format } of attributes) {
      const bytes = vertexFormatBytes(format) ??
        refuse("invalid-argument", action, `${quote(format)} is not a vertex format`);
      checkInteger(action, "a location", location, 0, maxVertexAttributes - 1, "limit-exceeded");
      if (locations.has(location)) {
        refuse("invalid-argument", action, `location ${location} appears twice`);
      }
      locations.add(location);
      const name = `the offset of the ${format} at location ${location}`;
      checkInteger(action, name, offset, 0, (stride || maxVertexBufferArrayStride) - bytes);
      checkAligned(action, name, offset, Math.min(bytes, 4));
      span = Math.max(span, offset + bytes);
    }
    return { stride, span, perInstance: step === "instance" };
  });
}

function checkColorTarget(action: Action, { format, blend, writeMask = 15 }: ColorTarget): void {
  checkInteger(action, "writeMask", writeMask, 0, 15);
  if (blend === undefined) return;
  if (FORMATS[format].sampleType !== "float") {
    refuse("unsupported", action, `${format} cannot be blended`);
  }
  for (const part of ["color", "alpha"] as const) {
    const src = checkChoice(action, `blend.${part}.src`, blend[part]?.src, BLEND_FACTORS);
    const { dst, operation = "add" } = blend[part];
    checkChoice(action, `blend.${part}.dst`, dst, BLEND_FACTORS);
    checkChoice(action, `blend.${part}.operation`, operation, [
      "add",
      "subtract",
      "reverse-subtract",
      "min",
      "max",
    ]);
    if ((operation === "min" || operation === "max") && (src !== "one" || dst !== "one")) {
      refuse(
        "invalid-argument",
        action,
        `the blend operation "${operation}" needs both factors to be "one"`,
      );
    }
  }
}

function checkDepthState(action: Action, depth: DepthState, topology: Topology): void {
  const { format, stencil, bias } = depth;
  checkChoice(action, "depth.write", depth.write, [true, false]);
  checkChoice(action, "depth.compare", depth.compare, COMPARE_FUNCTIONS);
  if (bias !== undefined) {
    const { constant = 0, slope = 0, clamp = 0 } = bias;
    checkInteger(action, "bias.constant", constant, -(2 ** 31), 2 ** 31 - 1);
    checkFloat(action, "bias.slope", slope);
    checkFloat(action, "bias.clamp", clamp);
    if ((constant || slope || clamp) && !topology.startsWith("triangle")) {
      refuse("invalid-argument", action, `depth bias is for triangles, not ${topology}`);
    }
  }
  if (stencil === undefined) return;
  if (!FORMATS[format].stencil) {
    refuse("incompatible", action, `${format} has no stencil; use depth24plus-stencil8`);
  }
  checkInteger(action, "stencil.readMask", stencil.readMask ?? 255, 0, 255);
  checkInteger(action, "stencil.writeMask", stencil.writeMask ?? 255, 0, 255);
  for (const face of [stencil, stencil.back ?? {}]) {
    checkChoice(action, "stencil.compare", face.compare ?? "always", COMPARE_FUNCTIONS);
    for (const name of ["fail", "depthFail", "pass"] as const) {
      checkChoice(action, `stencil.${name}`, face[name] ?? "keep", STENCIL_OPERATIONS);
    }
  }
}
