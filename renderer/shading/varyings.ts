/** The hooks between the stages: `pack` and `unpack`. */

import type { Operation } from "../../scene/material/node.ts";
import type { Attribute } from "../resources/vertex_layout.ts";
import type { Supplied } from "./expressions.ts";
import { coordinateParameters, pixelInstructions } from "./ir.ts";
import { block, recordValue } from "./text.ts";
import { debugViewOf, hasAttribute, readsShadows, type ShaderVariant } from "./variant.ts";

/** WebGPU allows 16, less one for `front_facing`. */
const MAX_VARYINGS = 15;

/** A value that the vertex stage hands to the fragment stage. */
interface Varying {
  readonly name: string;
  readonly type: string;
  /** By default it is the member of `Point` that has its name. */
  readonly value?: string;
  readonly flat?: boolean;
}

export function varyingHooks(variant: ShaderVariant): { code: string; supplied: Supplied } {
  const members = pointMembers(variant);
  const carried = coordinateParameters(variant.ir).slice(0, 4 * (MAX_VARYINGS - members.length));
  const varyings = [...members, ...carriers(carried)];
  const has = (wanted: string): boolean => members.some(({ name }) => name === wanted);
  const isFlat = has("position") && !has("normal");
  const faceNormal = variant.topology === "triangles"
    ? "flat_normal(in.position) * point.side"
    : "-view.forward";
  const facet = variant.topology === "triangles"
    ? "facet_at(point)"
    : "Facet(point.normal, 0.0, vec3f(), vec3f())";
  const code = [
    block("struct Varyings", [
      "@builtin(position) clip: vec4f,",
      ...varyings.map(({ name, type, flat }, location) =>
        `@location(${location}) ${flat ? "@interpolate(flat) " : ""}${name}: ${type},`
      ),
    ]),
    block("fn pack(corner: Corner) -> Varyings", [
      "let point = corner.point;",
      "var out: Varyings;",
      "out.clip = corner.clip;",
      ...varyings.map(({ name, value }) => `out.${name} = ${value ?? `point.${name}`};`),
      "return out;",
    ]),
    block("fn unpack(in: Varyings, side: f32) -> Point", [
      "var point: Point;",
      "point.color = vec4f(1.0);",
      "point.side = side;",
      "point.pixel = in.clip.xy;",
      ...members.map(({ name }) => `point.${name} = in.${name};`),
      has("normal") && "point.normal = unit(in.normal);",
      isFlat && `point.normal = ${faceNormal};`,
      readsShadows(variant) && `point.facet = ${facet};`,
      "return point;",
    ]),
  ].join("\n");
  return { code, supplied: { tangents: has("tangent"), carried } };
}

/** Only what the graph and the model read, since each varying costs every vertex and pixel. */
function pointMembers(variant: ShaderVariant): Varying[] {
  const { ir } = variant;
  const instructions = pixelInstructions(ir).map((index) => ir.instructions[index]);
  const uses = (operation: Operation, immediate?: number): boolean =>
    instructions.some((it) => it.operation === operation && it.immediates[0] === immediate);
  const has = (name: Attribute["name"]): boolean => hasAttribute(variant, name);
  const needsNormal = ir.isLit || ir.catchesShadow || uses("surfaceNormal") || uses("normalMap") ||
    debugViewOf(variant) === "normals";
  const needsPosition = needsNormal || uses("worldPosition") || uses("viewDirection");
  const isColored = has("color") || variant.instanceStride > 0;
  const hasBackPieces = variant.isPooled && variant.doubleSided && variant.alphaMode === "blend";
  const candidates: [needed: boolean, varying: Varying][] = [
    [needsPosition, { name: "position", type: "vec3f" }],
    [uses("localPosition"), { name: "local_position", type: "vec3f" }],
    [uses("localNormal") && has("normal"), { name: "local_normal", type: "vec3f" }],
    [needsNormal && has("normal"), { name: "normal", type: "vec3f" }],
    [uses("normalMap") && has("normal") && has("tangent"), { name: "tangent", type: "vec4f" }],
    [ir.layers.has("volume"), { name: "scale", type: "f32" }],
    [uses("vertexColor") && isColored, { name: "color", type: "vec4f" }],
    ...([0, 1, 2, 3] as const).map((set): [boolean, Varying] => [
      uses("uv", set) && has(`uv${set}`),
      { name: `uv${set}`, type: "vec2f" },
    ]),
    [readsShadows(variant), { name: "shadow_marks", type: "u32", flat: true }],
    [hasBackPieces, { name: "side", type: "f32", flat: true }],
    [true, { name: "material", type: "u32", flat: true }],
  ];
  return candidates.filter(([needed]) => needed).map(([, varying]) => varying);
}

/**
 * Hands parameters to the fragment stage as varyings. Lavapipe reads no storage for the helper
 * pixels beside a triangle, so UVs that depend on a record there would have wild derivatives.
 */
function carriers(offsets: readonly number[]): Varying[] {
  return Array.from({ length: Math.ceil(offsets.length / 4) }, (_, index) => {
    const parts = [0, 1, 2, 3].map((part) => recordValue(offsets[4 * index + part] ?? 0, 1));
    const value = `vec4f(${parts.join(", ")})`;
    return { name: `carried${index}`, type: "vec4f", value, flat: true };
  });
}
