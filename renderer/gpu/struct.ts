/** A WGSL struct, described once. The description gives both its source and its offsets. */

import type { VertexBufferLayout, VertexFormat } from "../../rhi/mod.ts";

/** Sizes and alignments are in 32-bit words. */
const TYPES = {
  f32: { words: 1, alignment: 1, format: "float32" },
  u32: { words: 1, alignment: 1, format: "uint32" },
  vec2f: { words: 2, alignment: 2, format: "float32x2" },
  vec2u: { words: 2, alignment: 2, format: "uint32x2" },
  vec3f: { words: 3, alignment: 4, format: "float32x3" },
  vec3u: { words: 3, alignment: 4, format: "uint32x3" },
  vec4f: { words: 4, alignment: 4, format: "float32x4" },
  vec4u: { words: 4, alignment: 4, format: "uint32x4" },
  mat4x4f: { words: 16, alignment: 4, format: undefined },
} as const;

type BasicType = keyof typeof TYPES;
type FieldType = BasicType | `array<${BasicType}, ${number}>`;

export interface Struct<Field extends string = string> {
  readonly fields: Readonly<Record<Field, FieldType>>;
  /** Its declaration. */
  readonly wgsl: string;
  /** Where each field starts, in words. */
  readonly at: Readonly<Record<Field, number>>;
  readonly words: number;
  readonly bytes: number;
}

export function alignUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}

export function struct<Field extends string>(
  name: string,
  fields: Readonly<Record<Field, FieldType>>,
): Struct<Field> {
  const at = {} as Record<Field, number>;
  let members = "";
  let end = 0;
  let widestAlignment = 1;
  for (const [field, type] of Object.entries(fields) as [Field, FieldType][]) {
    const { words, alignment } = measure(type);
    at[field] = alignUp(end, alignment);
    end = at[field] + words;
    widestAlignment = Math.max(widestAlignment, alignment);
    members += `    ${field}: ${type},\n`;
  }
  const words = alignUp(end, widestAlignment);
  return { fields, wgsl: `struct ${name} {\n${members}}\n`, at, words, bytes: words * 4 };
}

function measure(type: FieldType): { words: number; alignment: number } {
  const array = /^array<(\w+), (\d+)>$/.exec(type);
  if (!array) return TYPES[type as BasicType];
  const { words, alignment } = TYPES[array[1] as BasicType];
  return { words: alignUp(words, alignment) * Number(array[2]), alignment };
}

/** A buffer of structs as input to a vertex stage, one for each instance. */
interface InstanceInput {
  /** The members that the stage's input must declare. */
  readonly members: readonly string[];
  readonly layout: VertexBufferLayout;
}

export function instanceInput({ fields, at, bytes }: Struct, firstLocation: number): InstanceInput {
  const attributes = Object.entries(fields).map(([name, declared], index) => {
    // A struct declares three floats as an array to pack them without a vec3f's padding.
    const type = declared === "array<f32, 3>" ? "vec3f" : declared as BasicType;
    const format = TYPES[type].format as VertexFormat;
    return { name, type, format, location: firstLocation + index, offset: at[name] * 4 };
  });
  return {
    members: attributes.map(({ location, name, type }) =>
      `@location(${location}) ${name}: ${type},`
    ),
    layout: { stride: bytes, step: "instance", attributes },
  };
}

/** Memory for structs, to be filled as floats or as integers. */
export class Words {
  readonly floats: Float32Array;

  constructor(readonly integers: Uint32Array) {
    this.floats = new Float32Array(integers.buffer, integers.byteOffset, integers.length);
  }

  static of(length: number): Words {
    return new Words(new Uint32Array(length));
  }
}

/** Declares unsigned constants, so that a shader has the numbers that its TypeScript has. */
export function constants(values: Readonly<Record<string, number>>): string {
  return Object.entries(values).map(([name, value]) => `const ${name} = ${value}u;\n`).join("");
}
