import type { Width } from "../../scene/material/node.ts";
import type { GraphOutput } from "../../scene/material/program.ts";
import type { Instruction, MaterialIr } from "./ir.ts";

const OPERATORS = { add: "+", subtract: "-", multiply: "*", divide: "/" } as const;

export function wgslType(width: number): string {
  return width === 1 ? "f32" : `vec${width}f`;
}

/** What the vertex stage hands to a graph. */
interface Supplied {
  readonly tangents: boolean;
  /** The record offsets of the floats in `carried0`, `carried1` and so on. */
  readonly carried: readonly number[];
}

/** Reads `width` floats of a material record. */
export function recordValue(offset: number, width: Width, record = "in.material"): string {
  const components = "xyzw".slice(offset % 4, offset % 4 + width);
  return `materials[${record} + ${offset >> 2}u].${components}`;
}

function parameterValue(offset: number, width: Width, { carried }: Supplied): string {
  const places = Array.from({ length: width }, (_, part) => carried.indexOf(offset + part));
  if (places.includes(-1)) return recordValue(offset, width);
  return `${wgslType(width)}(${places.map((at) => `in.carried${at >> 2}[${at % 4}]`).join(", ")})`;
}

/** The WGSL function `evaluate`, which runs a graph on a `Fragment` and gives a `Surface`. */
export function graphFunction(ir: MaterialIr, supplied: Supplied): string {
  const lines = ir.instructions.map((instruction, index) => {
    // A var is not folded, so a graph that divides by zero gives infinity and still compiles.
    const keyword = instruction.operation === "constant" ? "var" : "let";
    return `${keyword} v${index} = ${expression(instruction, ir, supplied)};`;
  });
  const output = (name: GraphOutput, otherwise: string, apply = ""): string =>
    ir.outputs.has(name) ? `${apply}(v${ir.outputs.get(name)})` : otherwise;
  const surface = [
    output("baseColor", "vec4f(1.0)"),
    output("metallic", "0.0"),
    output("roughness", "0.5"),
    output("normal", "fragment.normal * fragment.side", "normalize"),
    output("emissive", "vec3f(0.0)"),
    output("occlusion", "1.0"),
  ];
  return block("fn evaluate(fragment: Fragment, in: Varyings) -> Surface", [
    ...lines,
    `return Surface(${surface.join(", ")});`,
  ]);
}

/** A braced block of the lines that apply. */
export function block(head: string, lines: readonly (string | false | undefined)[]): string {
  return `${head} {\n${lines.filter(Boolean).map((line) => `    ${line}\n`).join("")}}\n`;
}

function expression(instruction: Instruction, ir: MaterialIr, supplied: Supplied): string {
  const { operation, width, operands, immediates } = instruction;
  const type = wgslType(width), values = operands.map((operand) => `v${operand}`);
  const [immediate] = immediates;
  switch (operation) {
    case "constant":
      return `${type}(${immediates.map((part) => Math.fround(part).toExponential()).join(", ")})`;
    case "parameter":
      return parameterValue(immediate, width, supplied);
    case "vertexColor":
      return "fragment.color";
    case "uv":
      return `fragment.uv[${immediate}]`;
    case "localPosition":
      return "fragment.local_position";
    case "surfaceNormal":
      return "fragment.normal * fragment.side";
    case "sample":
      return `textureSample(texture${immediate}, sampler${immediate}, tamed(${
        values[0]
      }, in.clip.xy))`;
    case "normalMap": {
      const tangent = supplied.tangents
        ? "fragment.tangent"
        : `derived_tangent(fragment, ${values[2]})`;
      return `bend_normal(fragment, ${tangent}, ${values[0]}, ${values[1]})`;
    }
    case "swizzle":
      if (ir.instructions[operands[0]].width === 1) return `${type}(${values[0]})`;
      return `${values[0]}.${immediates.map((component) => "xyzw"[component]).join("")}`;
    case "combine":
      return `${type}(${values.join(", ")})`;
    case "add":
    case "subtract":
    case "multiply":
    case "divide":
      return values.join(` ${OPERATORS[operation]} `);
    case "dot":
    case "length":
      return `${operation}(${values.join(", ")})`;
    default: {
      const spread = values.map((value) => `${type}(${value})`);
      return `${operation === "power" ? "pow" : operation}(${spread.join(", ")})`;
    }
  }
}
