/** How vertices enter a material's shader: the `VertexInput` struct and the `read_vertex` hook. */

import type { VertexBufferLayout } from "../../rhi/mod.ts";
import { instanceInput } from "../gpu/struct.ts";
import { type Attribute, ATTRIBUTE_COUNT, bufferLayout } from "../resources/vertex_layout.ts";
import { MARKS, RECORD_MASK, VISIBLE } from "./structs.ts";
import { block, wgslType } from "./text.ts";
import type { ShaderVariant } from "./variant.ts";

const VISIBLE_INPUT = instanceInput(VISIBLE, ATTRIBUTE_COUNT);

/** The vertex buffer of the visible entries. A mesh's streams follow it. */
export const VISIBLE_SLOT = 0;

export function vertexBuffers(variant: ShaderVariant): VertexBufferLayout[] {
  // All GPU instances are the one visible entry, which a stride of 0 repeats.
  const stride = variant.instanceStride > 0 ? 0 : VISIBLE.bytes;
  const streams = variant.isWide ? [] : variant.layout.streams;
  return [{ ...VISIBLE_INPUT.layout, stride }, ...streams.map(bufferLayout)];
}

export function vertexHooks(variant: ShaderVariant): string {
  const { isWide, instanceStride, layout } = variant;
  const attributes = layout.attributes.map(({ location, name, width }) =>
    `@location(${location}) ${name}: ${wgslType(width)},`
  );
  const input = block("struct VertexInput", [
    ...isWide ? ["@builtin(vertex_index) vertex_index: u32,"] : attributes,
    instanceStride > 0 && "@builtin(instance_index) instance_index: u32,",
    ...VISIBLE_INPUT.members,
  ]);
  const fromInput = layout.attributes.map((attribute) => store(attribute, `in.${attribute.name}`));
  return input + block(`fn read_vertex(in: VertexInput${isWide ? ", index: u32" : ""}) -> Point`, [
    "var point: Point;",
    "point.color = vec4f(1.0);",
    `point.material = in.material & ${RECORD_MASK}u;`,
    variant.lighting.shadows &&
    `point.receives_shadow = u32((in.material & ${MARKS.receivesNoShadow}u) == 0u);`,
    ...isWide ? fromStorage(variant) : fromInput,
    "return point;",
  ]);
}

function fromStorage({ layout }: ShaderVariant): string[] {
  const reads = layout.streams.flatMap(({ attributes, before, stride }) =>
    attributes.map((attribute) => {
      const first = `${before}u * capacity + ${stride}u * index`;
      const parts = Array.from(
        { length: attribute.width },
        (_, part) => `vertices[${first} + ${attribute.offset + part}u]`,
      );
      return store(attribute, `${wgslType(attribute.width)}(${parts.join(", ")})`);
    })
  );
  return [`let capacity = arrayLength(&vertices) / ${layout.floats}u;`, ...reads];
}

function store({ name, width }: Attribute, value: string): string {
  if (name === "position" || name === "normal") return `point.local_${name} = ${value};`;
  return `point.${name} = ${name === "color" && width === 3 ? `vec4f(${value}, 1.0)` : value};`;
}
