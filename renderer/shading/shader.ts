/** Puts a material's whole WGSL together: the fixed stages, and a choice for each of their hooks. */

import type * as debugViews from "./debug_view.ts";
import { displaceHook, evaluateHook } from "./expressions.ts";
import type * as lighting from "./lit_shading.ts";
import { opacitySamples, SOLID_ALPHA } from "./opacity.ts";
import { outputHook } from "./output.ts";
import type * as shadows from "./shadow_hooks.ts";
import { OBJECT, VIEW, WIDE } from "./structs.ts";
import { block, recordValue, SHADE } from "./text.ts";
import { renamed } from "./user_code.ts";
import { debugViewOf, readsShadows, type ShaderVariant } from "./variant.ts";
import { varyingHooks } from "./varyings.ts";
import { vertexHooks } from "./vertex_input.ts";
import depthOnly from "./wgsl/depth_only.wgsl" with { type: "text" };
import fineCutOut from "./wgsl/fine_cut_out.wgsl" with { type: "text" };
import lifted from "./wgsl/lifted.wgsl" with { type: "text" };
import placedInstances from "./wgsl/placed_instances.wgsl" with { type: "text" };
import stages from "./wgsl/stages.wgsl" with { type: "text" };
import surface from "./wgsl/surface.wgsl" with { type: "text" };
import wide from "./wgsl/wide.wgsl" with { type: "text" };

/** The bindings of group 1. Each texture takes two, and there may be twelve. */
export const MATERIAL_BINDINGS = {
  records: 0,
  firstTexture: 1,
  instances: 25,
  wideVertices: 26,
  wideIndices: 27,
  wideSettings: 28,
  deformedVertices: 29,
  deformedStarts: 30,
} as const;

const PLACED_OBJECT = block("fn place(in: VertexInput) -> Placement", [
  "return object_placement(in);",
]);
const NO_SHADOWS = `
fn shadowed_light(effect: vec3f, light: u32, towards_light: vec3f, point: Point) -> vec3f {
    return effect;
}
fn caught_shadow(point: Point) -> f32 { return 0.0; }
`;

/** The colour as it is, with no light, exposure or tone mapping. */
const UNLIT = block(SHADE, ["return surface.baseColor.rgb * alpha;"]);

/** The features that add to a shader. Each is loaded before a variant needs it. */
export interface ShaderFeatures {
  readonly debugViews?: typeof debugViews;
  readonly lighting?: typeof lighting;
  readonly shadows?: typeof shadows;
}

export function materialShader(
  variant: ShaderVariant,
  features: ShaderFeatures,
  isHdr = false,
): string {
  const { ir } = variant;
  const varyings = varyingHooks(variant);
  const cutOuts = variant.alphaMode === "mask" ? opacitySamples(ir) : [];
  return [
    // First, so that its directives are allowed, and an error in it has its author's line number.
    ...ir.sources.map(renamed),
    VIEW.wgsl,
    OBJECT.wgsl,
    variantConstants(variant),
    textureBindings(ir.textureCount),
    stages,
    surface,
    vertexHooks(variant),
    variant.instanceStride > 0 ? placedInstances : PLACED_OBJECT,
    assembleHook(variant),
    displaceHook(ir),
    varyings.code,
    evaluateHook(ir, { ...varyings.supplied, cutOuts }),
    cutOuts.length > 0 ? fineCutOut : "",
    cutOutHook(variant),
    shadeHook(variant, features),
    readsShadows(variant) ? features.shadows!.shadowHooks(variant) : NO_SHADOWS,
    outputHook(isHdr, ir.isLit && !debugViewOf(variant)),
    variant.depthOnly ? opacityHook(variant) + depthOnly : "",
  ].join("\n");
}

function variantConstants(variant: ShaderVariant): string {
  return [
    `const HANDEDNESS = ${variant.mirrored ? "-1.0" : "1.0"};`,
    `const TWO_SIDED = ${variant.doubleSided && variant.topology === "triangles"};`,
    `const BLENDED = ${variant.alphaMode === "blend"};`,
    `const INSTANCE_VECTORS = ${variant.instanceStride / 16}u;`,
  ].join("\n");
}

function textureBindings(count: number): string {
  return Array.from({ length: count }, (_, slot) => {
    const binding = MATERIAL_BINDINGS.firstTexture + 2 * slot;
    return `@group(1) @binding(${binding}) var texture${slot}: texture_2d<f32>;\n` +
      `@group(1) @binding(${binding + 1}) var sampler${slot}: sampler;\n`;
  }).join("");
}

function assembleHook({ isWide, topology, instanceStride }: ShaderVariant): string {
  const head = "fn assemble(in: VertexInput, placement: Placement) -> Corner";
  // A scale of 0 leaves a triangle no area, but a point or a wide line keeps its pixels.
  const hide = instanceStride > 0 && "if scale_of(in) == 0.0 { return Corner(UNSEEN, Point()); }";
  if (isWide) {
    const quad = topology === "lines" ? "line_corner" : "point_corner";
    return WIDE.wgsl + lifted + wide + block(head, [hide, `return ${quad}(in, placement);`]);
  }
  // The GPU assembles a triangle, or a line or point of one pixel, from its vertices.
  const corner = "locate(read_vertex(in), placement)";
  if (topology === "triangles") return block(head, [`return ${corner};`]);
  return lifted + block(head, [hide, `return lifted(${corner}, 1.0);`]);
}

function cutOutHook({ alphaMode, part, ir }: ShaderVariant): string {
  const cutoff = recordValue(ir.record.alphaCutoff, 1);
  return block("fn cut_out(point: Point, surface: Surface)", [
    alphaMode === "mask" && `if surface.baseColor.a < ${cutoff} { discard; }`,
    part === "solid" && `if surface.baseColor.a < ${SOLID_ALPHA} { discard; }`,
    part === "clear" && `if surface.baseColor.a >= ${SOLID_ALPHA} { discard; }`,
  ]);
}

function opacityHook({ alphaMode, ir }: ShaderVariant): string {
  return block("fn opacity(surface: Surface) -> f32", [
    `var share = ${alphaMode === "blend" ? "surface.baseColor.a" : "1.0"};`,
    ir.layers.has("transmission") &&
    "share *= 1.0 - saturate(surface.transmission) * (1.0 - saturate(surface.metallic));",
    "return share;",
  ]);
}

function shadeHook(variant: ShaderVariant, { debugViews, lighting }: ShaderFeatures): string {
  const debugView = debugViewOf(variant);
  // Every shader has the usual stages, and so a `shade`, even where they are not run.
  if (debugView === "wireframe") return UNLIT + debugViews!.wireframeStages(variant);
  if (debugView) return debugViews!.debugViewHook(debugView);
  return variant.ir.isLit && !variant.depthOnly ? lighting!.litShading(variant) : UNLIT;
}
