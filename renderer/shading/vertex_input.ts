/** How vertices enter a material's shader: the `VertexInput` struct, `fetch` and `read_vertex`. */

import type { VertexBufferLayout } from "../../rhi/mod.ts";
import { instanceInput } from "../gpu/struct.ts";
import { DEFORMER_LAYOUT } from "../resources/deformer_data.ts";
import {
  type Attribute,
  ATTRIBUTE_COUNT,
  bufferLayout,
  type VertexLayout,
} from "../resources/vertex_layout.ts";
import { POOLED_DRAW_LAYOUT, POOLED_INPUT } from "./pooled_input.ts";
import { MARKS, RECORD_MASK, VISIBLE } from "./structs.ts";
import { block, wgslType } from "./text.ts";
import type { ShaderVariant } from "./variant.ts";

const VISIBLE_INPUT = instanceInput(VISIBLE, ATTRIBUTE_COUNT);

/** A skinned or morphed object's vertices are where the deform pass left them. */
const DEFORMED_INPUT = `
@group(1) @binding(29) var<storage, read> deformed_vertices: array<f32>;
@group(1) @binding(30) var<storage, read> deformed_starts: array<u32>;
fn deformed_vector(at: u32) -> vec3f {
    return vec3f(deformed_vertices[at], deformed_vertices[at + 1u], deformed_vertices[at + 2u]);
}
`;

const { NORMAL_AT, TANGENT_AT, HANDEDNESS_AT } = DEFORMER_LAYOUT;
const DEFORMED_VALUES: Partial<Record<Attribute["name"], string>> = {
  position: "deformed_vector(at)",
  normal: `deformed_vector(at + ${NORMAL_AT}u)`,
  tangent: `vec4f(deformed_vector(at + ${TANGENT_AT}u), deformed_vertices[at + ${HANDEDNESS_AT}u])`,
};

/** The vertex buffer of the visible entries. A mesh's streams follow it. */
export const VISIBLE_SLOT = 0;

export function vertexBuffers(variant: ShaderVariant): VertexBufferLayout[] {
  if (variant.isPooled) return [POOLED_DRAW_LAYOUT];
  // All GPU instances are the one visible entry, which a stride of 0 repeats.
  const stride = variant.instanceStride > 0 ? 0 : VISIBLE.bytes;
  const streams = variant.isWide ? [] : variant.layout.streams;
  return [{ ...VISIBLE_INPUT.layout, stride }, ...streams.map(bufferLayout)];
}

export function vertexHooks(variant: ShaderVariant): string {
  const { isWide, isPooled, isDeformed, mirrored } = variant;
  const signOf = (mark: number): string => `select(1.0, -1.0, (in.material & ${mark}u) != 0u)`;
  const head = `fn read_vertex(in: VertexInput${isWide ? ", index: u32" : ""}) -> Point`;
  const input = isPooled ? POOLED_INPUT : bufferInput(variant);
  return input + (isDeformed ? DEFORMED_INPUT : "") + block(head, [
    "var point: Point;",
    "point.color = vec4f(1.0);",
    `point.side = ${isPooled ? signOf(MARKS.backSide) : "1.0"};`,
    `point.handedness = ${isPooled ? signOf(MARKS.mirrored) : mirrored ? "-1.0" : "1.0"};`,
    `point.material = in.material & ${RECORD_MASK}u;`,
    variant.lighting.shadows &&
    `point.shadow_marks = in.material & ${MARKS.receivesNoShadow | MARKS.simplified}u;`,
    ...attributeReads(variant),
    ...isDeformed ? deformedReads(variant) : [],
    "return point;",
  ]);
}

function bufferInput({ isWide, isDeformed, instanceStride, layout }: ShaderVariant): string {
  const attributes = layout.attributes.map(({ location, name, width }) =>
    `@location(${location}) ${name}: ${wgslType(width)},`
  );
  return block("struct VertexInput", [
    (isWide || isDeformed) && "@builtin(vertex_index) vertex_index: u32,",
    ...isWide ? [] : attributes,
    instanceStride > 0 && "@builtin(instance_index) instance_index: u32,",
    ...VISIBLE_INPUT.members,
  ]) + "alias StageInput = VertexInput;\n" +
    block("fn fetch(in: StageInput) -> VertexInput", ["return in;"]);
}

function attributeReads({ isWide, isPooled, layout }: ShaderVariant): string[] {
  if (isPooled) {
    return [
      "let capacity = in.vertex_capacity;",
      "let index = in.vertex;",
      ...fromStorage(layout, (word) => `pooled_float(in.first_word + ${word})`),
    ];
  }
  if (!isWide) return layout.attributes.map((it) => store(it, `in.${it.name}`));
  return [
    `let capacity = arrayLength(&vertices) / ${layout.floats}u;`,
    ...fromStorage(layout, (word) => `vertices[${word}]`),
  ];
}

/** Replaces the attributes that a pose moves. The deform pass writes them side by side. */
function deformedReads({ isWide, layout }: ShaderVariant): string[] {
  const moved = layout.attributes.filter(({ name }) => Object.hasOwn(DEFORMED_VALUES, name));
  const floats = moved.reduce((sum, { width }) => sum + width, 0);
  return [
    `let at = deformed_starts[in.object] + ${isWide ? "index" : "in.vertex_index"} * ${floats}u;`,
    ...moved.map((attribute) => store(attribute, DEFORMED_VALUES[attribute.name]!)),
  ];
}

/** Reads vertex `index` from streams that each have room for `capacity`. */
function fromStorage({ streams }: VertexLayout, read: (word: string) => string): string[] {
  return streams.flatMap(({ attributes, before, stride }) =>
    attributes.map((attribute) => {
      const first = `${before}u * capacity + ${stride}u * index`;
      const parts = Array.from(
        { length: attribute.width },
        (_, part) => read(`${first} + ${attribute.offset + part}u`),
      );
      return store(attribute, `${wgslType(attribute.width)}(${parts.join(", ")})`);
    })
  );
}

function store({ name, width }: Attribute, value: string): string {
  if (name === "position" || name === "normal") return `point.local_${name} = ${value};`;
  return `point.${name} = ${name === "color" && width === 3 ? `vec4f(${value}, 1.0)` : value};`;
}
