import type { Operation, Step, Width } from "../../scene/material/node.ts";
import { type GraphOutput, type Layer, OUTPUTS } from "../../scene/material/outputs.ts";
import { graphOf, type MaterialProgram } from "../../scene/material/program.ts";
import type { UserCode } from "../../scene/material/user_code.ts";
import { onceFor } from "../gpu/once_for.ts";

/** One value, computed once from earlier ones. Names are gone: only numbers reach the shader. */
export interface Instruction {
  readonly operation: Operation;
  readonly width: Width;
  /** Indices of earlier instructions. */
  readonly operands: readonly number[];
  /**
   * A constant's value, a swizzle's components, a record offset, a texture slot or a UV set. For a
   * user's WGSL, the index of the source and that of the function in it.
   */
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
  readonly sources: readonly UserCode[];
  readonly textureCount: number;
  readonly isLit: boolean;
  readonly layers: ReadonlySet<Layer>;
  readonly usesTime: boolean;
  /** Whether a user's WGSL may cut holes, whatever the alpha mode. */
  readonly discards: boolean;
  /** Whether it shows the shadows that fall on it, without being lit. */
  readonly catchesShadow: boolean;
  /**
   * All of the above as text. It is equal for graphs that compute the same thing, which share
   * shaders.
   */
  readonly content: string;
}

/** Lowers a graph, merging nodes that compute the same thing. */
export const lower: (program: MaterialProgram) => MaterialIr = onceFor((program) => {
  const graph = graphOf(program);
  const record = packRecord(program.parameters);
  const sources: UserCode[] = [];
  const instructions: Instruction[] = [];
  const byContent = new Map<string, number>();
  const byNode = new Map<Step, number>();
  for (const node of graph.nodes) {
    const instruction = {
      operation: node.operation,
      width: node.width,
      operands: node.inputs.map((input) => byNode.get(input)!),
      immediates: node.code ? findFunction(node, sources) : immediatesOf(node, program, record),
    };
    const content = JSON.stringify(instruction);
    if (!byContent.has(content)) byContent.set(content, instructions.push(instruction) - 1);
    byNode.set(node, byContent.get(content)!);
  }
  const outputs = new Map(
    Object.entries(graph.outputs).map(([name, node]) => [name as GraphOutput, byNode.get(node)!]),
  );
  const isLit = program.model !== "unlit";
  const texts = sources.map(({ source }) => source);
  const content = JSON.stringify([instructions, [...outputs], record.alphaCutoff, texts, isLit]);
  const textureCount = program.textures.length;
  const usesTime = instructions.some(({ operation }) => operation === "time");
  const catchesShadow = instructions.some(({ operation }) => operation === "caughtShadow");
  const layers = new Set([...outputs.keys()].flatMap((name) => OUTPUTS[name].layer ?? []));
  const discards = sources.some((source) => source.discards);
  const traits = { isLit, layers, usesTime, discards, catchesShadow };
  return { instructions, outputs, record, sources, textureCount, ...traits, content };
});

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

/** Adds the node's source to `sources` if it is new. */
function findFunction({ code, name }: Step, sources: UserCode[]): number[] {
  const known = sources.findIndex(({ source }) => source === code!.source);
  return [known >= 0 ? known : sources.push(code!) - 1, code!.functions.indexOf(name!)];
}

/** The indices, in order, of the instructions at `roots` and of all that they depend on. */
export function dependencies({ instructions }: MaterialIr, roots: Iterable<number>): number[] {
  const needed = new Set(roots);
  for (let index = instructions.length - 1; index >= 0; index--) {
    if (!needed.has(index)) continue;
    for (const operand of instructions[index].operands) needed.add(operand);
  }
  return [...needed].sort((a, b) => a - b);
}

/** The instructions that run for each pixel. */
export function pixelInstructions(ir: MaterialIr): number[] {
  const outputs = [...ir.outputs].filter(([name]) => name !== "vertexOffset");
  return dependencies(ir, outputs.map(([, index]) => index));
}

/** The record offsets of the parameter components on which some texture coordinate depends. */
export function coordinateParameters(ir: MaterialIr): number[] {
  const coordinates = pixelInstructions(ir).flatMap((index) => {
    const { operation, operands } = ir.instructions[index];
    return operation === "sample" || operation === "normalMap" ? operands.slice(-1) : [];
  });
  return dependencies(ir, coordinates).flatMap((index) => {
    const { operation, width, immediates: [offset] } = ir.instructions[index];
    if (operation !== "parameter") return [];
    return Array.from({ length: width }, (_, component) => offset + component);
  });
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
