/** A graph's hooks: `evaluate` and `displace`. */

import type { Operation } from "../../scene/material/node.ts";
import { OUTPUTS, SURFACE_OUTPUTS, type SurfaceOutput } from "../../scene/material/outputs.ts";
import { dependencies, type Instruction, type MaterialIr, pixelInstructions } from "./ir.ts";
import { block, recordValue, wgslType } from "./text.ts";
import { userName } from "./user_code.ts";

const OPERATORS: Partial<Record<Operation, string>> = {
  add: "+",
  subtract: "-",
  multiply: "*",
  divide: "/",
};

/** The nodes that only read something. */
const READINGS: Partial<Record<Operation, string>> = {
  vertexColor: "point.color",
  localPosition: "point.local_position",
  localNormal: "unit(point.local_normal)",
  surfaceNormal: "point.normal * point.side",
  worldPosition: "point.position + view.eye",
  viewDirection: "towards_eye(point.position)",
  screenUv: "(point.pixel - view.origin) / view.size",
  time: "view.time",
  caughtShadow: "caught_shadow(point)",
};

/** What the vertex stage hands to the fragment stage's graph. */
export interface Supplied {
  readonly tangents: boolean;
  /** The record offsets of the floats in `carried0`, `carried1` and so on. */
  readonly carried: readonly number[];
  /** The samples whose alpha cuts the surface out. */
  readonly cutOuts?: readonly Instruction[];
}

const SURFACE_FIELDS = Object.keys(SURFACE_OUTPUTS) as SurfaceOutput[];

export function evaluateHook(ir: MaterialIr, supplied: Supplied): string {
  const fields = SURFACE_FIELDS.filter((name) => {
    const { layer } = OUTPUTS[name];
    return !layer || ir.layers.has(layer);
  });
  const members = fields.map((name) => `${name}: ${wgslType(OUTPUTS[name].width)},`);
  const values = fields.map((name) => {
    const { otherwise, through = "" } = OUTPUTS[name];
    return ir.outputs.has(name) ? `${through}(v${ir.outputs.get(name)})` : otherwise;
  });
  const head = "fn evaluate(point: Point, in: Varyings) -> Surface";
  return block("struct Surface", members) + block(head, [
    ...statements(ir, pixelInstructions(ir), supplied),
    `return Surface(${values.join(", ")});`,
  ]);
}

export function displaceHook(ir: MaterialIr): string {
  const head = "fn displace(vertex: Point, basis: mat3x3f) -> vec3f";
  const offset = ir.outputs.get("vertexOffset");
  if (offset === undefined) return block(head, ["return vertex.position;"]);
  return block(head, [
    "var point = vertex;",
    "point.normal = unit(vertex.normal);",
    ...statements(ir, dependencies(ir, [offset]), undefined),
    `return point.position + basis * v${offset};`,
  ]);
}

/** `supplied` is undefined in the vertex stage. */
function statements(ir: MaterialIr, indices: number[], supplied: Supplied | undefined): string[] {
  return indices.map((index) => {
    const instruction = ir.instructions[index];
    // A var is not folded, so a graph that divides by zero gives infinity and still compiles.
    const keyword = instruction.operation === "constant" ? "var" : "let";
    return `${keyword} v${index} = ${expression(instruction, ir, supplied)};`;
  });
}

function expression(instruction: Instruction, ir: MaterialIr, supplied?: Supplied): string {
  const { operation, width, operands, immediates } = instruction;
  const type = wgslType(width);
  const values = operands.map((operand) => `v${operand}`);
  const [immediate] = immediates;
  if (operation === "viewDirection" && !supplied) return "towards_viewer(point.position)";
  if (operation in READINGS) return READINGS[operation]!;
  if (operation in OPERATORS) return values.join(` ${OPERATORS[operation]} `);
  switch (operation) {
    case "constant":
      return `${type}(${immediates.map((part) => Math.fround(part).toExponential()).join(", ")})`;
    case "parameter":
      return parameterValue(immediate, width, supplied?.carried ?? []);
    case "uv":
      return `point.uv${immediate}`;
    case "sample": {
      const source = `texture${immediate}, sampler${immediate}`;
      if (!supplied) return `textureSampleLevel(${source}, ${values[0]}, 0.0)`;
      const sample = supplied.cutOuts?.includes(instruction) ? "sample_cut_out" : "textureSample";
      return `${sample}(${source}, tamed(${values[0]}, point.pixel))`;
    }
    case "normalMap": {
      const [texel, strength, uv] = values;
      const tangent = supplied?.tangents ? "point.tangent" : `derived_tangent(point, ${uv})`;
      return `bend_normal(point, ${tangent}, ${texel}, ${strength})`;
    }
    case "wgsl": {
      const entry = ir.sources[immediate].functions[immediates[1]];
      return `${userName(immediate, entry)}(${values.join(", ")})`;
    }
    case "swizzle":
      if (ir.instructions[operands[0]].width === 1) return `${type}(${values[0]})`;
      return `${values[0]}.${immediates.map((component) => "xyzw"[component]).join("")}`;
    case "combine":
      return `${type}(${values.join(", ")})`;
    case "dot":
    case "length":
      return `${operation}(${values.join(", ")})`;
    default: {
      const spread = values.map((value) => `${type}(${value})`);
      return `${operation === "power" ? "pow" : operation}(${spread.join(", ")})`;
    }
  }
}

function parameterValue(offset: number, width: number, carried: readonly number[]): string {
  const places = Array.from({ length: width }, (_, part) => carried.indexOf(offset + part));
  if (places.includes(-1)) return recordValue(offset, width);
  return `${wgslType(width)}(${places.map((at) => `in.carried${at >> 2}[${at % 4}]`).join(", ")})`;
}
