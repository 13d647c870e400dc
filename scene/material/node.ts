import { SceneError } from "../error.ts";
import type { UserCode } from "./user_code.ts";

/** How many numbers a value in a material graph has: a float, or a vector of two to four. */
export type Width = 1 | 2 | 3 | 4;

/** What a {@link GraphNode} computes. Most are the `graph` function of the same name. */
export type Operation =
  | "constant"
  | "parameter"
  | "vertexColor"
  | "uv"
  | "localPosition"
  | "localNormal"
  | "surfaceNormal"
  | "worldPosition"
  | "viewDirection"
  | "screenUv"
  | "time"
  | "caughtShadow"
  | "wgsl"
  | "sample"
  | "normalMap"
  | "swizzle"
  | "combine"
  | "add"
  | "subtract"
  | "multiply"
  | "divide"
  | "min"
  | "max"
  | "power"
  | "step"
  | "mix"
  | "dot"
  | "length"
  | "normalize"
  | "abs"
  | "floor"
  | "fract"
  | "sin"
  | "cos"
  | "saturate";

/** One immutable step of a material graph, made by the functions of `graph`. */
export interface GraphNode<W extends Width = Width> {
  /** How many numbers it gives. */
  readonly width: W;
}

/** What a {@link GraphNode} holds. */
export interface Step<W extends Width = Width> extends GraphNode<W> {
  readonly operation: Operation;
  readonly inputs: readonly Step[];
  /** The name of a parameter, a texture or a WGSL function, or a swizzle's letters. */
  readonly name?: string;
  /** A constant's value, a parameter's default, or the index of a UV set. */
  readonly value?: readonly number[];
  /** The source that has the WGSL function. */
  readonly code?: UserCode;
}

/** The plain form of a value of width `W`. */
export type Literal<W extends Width = Width> = W extends 1 ? number
  : W extends 2 ? readonly [number, number]
  : W extends 3 ? readonly [number, number, number]
  : readonly [number, number, number, number];

/** A node, or a plain value that stands for a constant. */
export type Input<W extends Width = Width> = GraphNode<W> | Literal<W>;

const checked = new WeakSet<object>();

/** Seals a node that has passed its checks. Only sealed nodes reach a shader. */
export function seal<W extends Width>(node: Step): Step<W> {
  checked.add(Object.freeze(node));
  return node as Step<W>;
}

export function typeName(width: Width): string {
  return width === 1 ? "float" : `vec${width}`;
}

/** A node as its author wrote it, shortened below `depth` levels. */
export function describe(node: Omit<Step, "width">, depth = 2): string {
  const { operation, name, value, inputs } = node;
  if (operation === "constant") return value!.length === 1 ? `${value}` : `[${value!.join(", ")}]`;
  if (operation === "uv") return `uv(${value})`;
  const shown = inputs.map((input) => depth > 0 ? describe(input, depth - 1) : "…");
  return `${operation}(${[...name === undefined ? [] : [`"${name}"`], ...shown].join(", ")})`;
}

export function refuse(node: Omit<Step, "width">, cause: string): never {
  throw new SceneError("invalid-material", `Cannot make the node ${describe(node)}: ${cause}`);
}

/** A constant or a parameter. */
export function valueNode<W extends Width>(
  operation: "constant" | "parameter",
  literal: Literal,
  name?: string,
): Step<W> {
  const value = Object.freeze(Array.isArray(literal) ? [...literal] : [literal as number]);
  const node = { operation, inputs: [], name, value };
  const fits = (part: number): boolean => Number.isFinite(part) && isFinite(Math.fround(part));
  if (value.length < 1 || value.length > 4 || !value.every(fits)) {
    refuse(node, "a value is a node, or one to four finite numbers");
  }
  return seal({ ...node, width: value.length as Width });
}

export function toNode<W extends Width>(input: Input<W>): Step<W> {
  if (checked.has(input as object)) return input as Step<W>;
  return valueNode("constant", input as Literal);
}
