import type { Operation, Step, Width } from "../../scene/material/node.ts";
import { graphOf, type GraphOutput, type MaterialProgram } from "../../scene/material/program.ts";

/** One value, computed once from earlier ones. Names are gone: only numbers reach the shader. */
export interface Instruction {
  readonly operation: Operation;
  readonly width: Width;
  /** Indices of earlier instructions. */
  readonly operands: readonly number[];
  /** A constant's value, a swizzle's components, or a record offset, texture slot or UV set. */
  readonly immediates: readonly number[];
}

/** Where a program's parameters lie in a material's record, in floats. */
interface RecordLayout {
  readonly offsets: ReadonlyMap<string, number>;
  readonly alphaCutoff: number;
  /** How many vec4s the record takes. */
  readonly vectors: number;
}

/** A material graph as straight-line code. */
export interface MaterialIr {
  readonly instructions: readonly Instruction[];
  readonly outputs: ReadonlyMap<GraphOutput, number>;
  readonly record: RecordLayout;
}

const lowered = new WeakMap<MaterialProgram, MaterialIr>();

/** Lowers a graph, merging nodes that compute the same thing. */
export function lower(program: MaterialProgram): MaterialIr {
  const known = lowered.get(program);
  if (known) return known;
  const graph = graphOf(program), record = packRecord(program.parameters);
  const instructions: Instruction[] = [];
  const byContent = new Map<string, number>();
  const byNode = new Map<Step, number>();
  for (const node of graph.nodes) {
    const instruction = {
      operation: node.operation,
      width: node.width,
      operands: node.inputs.map((input) => byNode.get(input)!),
      immediates: immediatesOf(node, program, record),
    };
    const content = JSON.stringify(instruction);
    if (!byContent.has(content)) byContent.set(content, instructions.push(instruction) - 1);
    byNode.set(node, byContent.get(content)!);
  }
  const outputs = new Map(
    Object.entries(graph.outputs).map(([name, node]) => [name as GraphOutput, byNode.get(node)!]),
  );
  const ir = { instructions, outputs, record };
  lowered.set(program, ir);
  return ir;
}

function immediatesOf(
  { operation, name, value }: Step,
  program: MaterialProgram,
  record: RecordLayout,
): readonly number[] {
  if (operation === "parameter") return [record.offsets.get(name!)!];
  if (operation === "sample") return [program.textures.indexOf(name!)];
  if (operation === "swizzle") return [...name!].map((letter) => "xyzwrgba".indexOf(letter) % 4);
  return value ?? [];
}

/** The record offsets of the parameter components on which some texture coordinate depends. */
export function coordinateParameters({ instructions }: MaterialIr): number[] {
  const needed = new Set<number>();
  for (let index = instructions.length - 1; index >= 0; index--) {
    const { operation, operands } = instructions[index];
    if (needed.has(index)) { for (const operand of operands) needed.add(operand); }
    else if (operation === "sample" || operation === "normalMap") needed.add(operands.at(-1)!);
  }
  return instructions.flatMap(({ operation, width, immediates: [offset] }, index) =>
    operation === "parameter" && needed.has(index)
      ? Array.from({ length: width }, (_, component) => offset + component)
      : []
  );
}

/** Widest first into the first vec4 with room, so that a fragment loads as few as possible. */
function packRecord(parameters: MaterialProgram["parameters"]): RecordLayout {
  const filled: number[] = [];
  const fit = (width: number): number => {
    let vector = filled.findIndex((used) => used + width <= 4);
    if (vector < 0) vector = filled.push(0) - 1;
    filled[vector] += width;
    return vector * 4 + filled[vector] - width;
  };
  const widestFirst = [...parameters].sort(([, a], [, b]) => b.length - a.length);
  const offsets = new Map(widestFirst.map(([name, value]) => [name, fit(value.length)]));
  return { offsets, alphaCutoff: fit(1), vectors: filled.length };
}
