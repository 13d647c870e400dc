/**
 * The nodes of a material graph. Widths are checked by TypeScript, and again when a node is made.
 * Plain numbers and arrays stand for constants.
 *
 * @module
 */
import { MAX_UV_SETS } from "../geometry.ts";
import {
  type GraphNode,
  type Input,
  type Literal,
  type Operation,
  refuse,
  seal,
  toNode,
  typeName,
  valueNode,
  type Width,
} from "./node.ts";
import { readUserCode } from "./user_code.ts";
import type { Binary, LetterCount, Matching, Unary, Widest, WidthOf } from "./widths.ts";

function componentWise<W extends Width>(operation: Operation, ...values: Input[]): GraphNode<W> {
  const inputs = values.map(toNode);
  const width = Math.max(...inputs.map((input) => input.width)) as Width;
  if (inputs.some((input) => input.width !== width && input.width !== 1)) {
    const types = inputs.map((input) => typeName(input.width)).join(" and ");
    refuse({ operation, inputs }, `${types} do not match; swizzle or combine one of them`);
  }
  return seal({ operation, inputs, width });
}

/** A node whose inputs have fixed widths. */
function fixed<W extends Width>(
  node: { operation: Operation; width: W; name?: string },
  ...slots: [value: Input, width: Width][]
): GraphNode<W> {
  const inputs = slots.map(([value]) => toNode(value));
  inputs.forEach(({ width }, index) => {
    if (width === slots[index][1]) return;
    const cause = `input ${index + 1} is a ${typeName(width)}, not a ${typeName(slots[index][1])}`;
    refuse({ ...node, inputs }, cause);
  });
  return seal({ ...node, inputs });
}

const binary = (operation: Operation): Binary => (a, b) => componentWise(operation, a, b);
const unary = (operation: Operation): Unary => (value) => componentWise(operation, value);

/** A value that is compiled into the shader. */
export function constant<const V extends Literal>(value: V): GraphNode<WidthOf<V>> {
  return valueNode("constant", value);
}

/** A value that each material sets for itself, and changes without compiling anything. */
export function parameter<const V extends Literal>(
  name: string,
  initial: V,
): GraphNode<WidthOf<V>> {
  return valueNode("parameter", initial, String(name));
}

/** The mesh's vertex colour; opaque white where it has none. */
export function vertexColor(): GraphNode<4> {
  return fixed({ operation: "vertexColor", width: 4 });
}

/** One of the mesh's UV sets, 0 to 3; zero where it has none. */
export function uv(set = 0): GraphNode<2> {
  const node = { operation: "uv", width: 2, inputs: [], value: Object.freeze([set]) } as const;
  if (!Number.isInteger(set) || set < 0 || set >= MAX_UV_SETS) {
    refuse(node, `UV sets run from 0 to ${MAX_UV_SETS - 1}`);
  }
  return seal(node);
}

/** The position in the mesh's own space. */
export function localPosition(): GraphNode<3> {
  return fixed({ operation: "localPosition", width: 3 });
}

/** The unit normal of the visible side, in world space. */
export function surfaceNormal(): GraphNode<3> {
  return fixed({ operation: "surfaceNormal", width: 3 });
}

/** The unit normal in the mesh's own space; zero where the mesh has no normals. */
export function localNormal(): GraphNode<3> {
  return fixed({ operation: "localNormal", width: 3 });
}

/** The position in world space. It is an f32, so it is good to a millimetre up to 8 km out. */
export function worldPosition(): GraphNode<3> {
  return fixed({ operation: "worldPosition", width: 3 });
}

/** The unit vector from the surface towards the camera, in world space. */
export function viewDirection(): GraphNode<3> {
  return fixed({ operation: "viewDirection", width: 3 });
}

/** Where the pixel is in its view, from 0, 0 at the top left to 1, 1. */
export function screenUv(): GraphNode<2> {
  return fixed({ operation: "screenUv", width: 2 });
}

/** The scene's `time`, in seconds. */
export function time(): GraphNode<1> {
  return fixed({ operation: "time", width: 1 });
}

/** A function in your own WGSL. */
export interface WgslFunction<W extends Width = Width> {
  /** Its source, which may declare other functions, constants, structs and bindings of group 3. */
  readonly code: string;
  /** The name of the function. It takes an `f32` or a `vecNf` for each input. */
  readonly entry: string;
  /** The width of its result. */
  readonly width: W;
  /** What errors call the source, such as its file's name. */
  readonly name?: string;
}

/**
 * The result of your own WGSL. The source stands alone: it sees none of Gantry's names, and clashes
 * with none. A material supplies its bindings by name, in `bindings`.
 *
 * ```ts
 * import { graph } from "@gantry/gantry/scene";
 *
 * const code = "fn rings(at: vec3f, time: f32) -> f32 { return sin(length(at) * 20.0 - time); }";
 * graph.wgsl({ code, entry: "rings", width: 1 }, graph.localPosition(), graph.time());
 * ```
 */
export function wgsl<W extends Width>(source: WgslFunction<W>, ...inputs: Input[]): GraphNode<W> {
  const { entry, width, name = entry } = source;
  const node = { operation: "wgsl", name: String(entry), inputs: inputs.map(toNode) } as const;
  if (![1, 2, 3, 4].includes(width)) refuse(node, "give its result's width, from 1 to 4");
  const code = readUserCode(source.code, String(name), (cause) => refuse(node, cause));
  if (!code.functions.includes(entry)) {
    refuse(node, `its code has no such function; it has ${code.functions.join(", ") || "none"}`);
  }
  return seal({ ...node, width, code });
}

/** The linear RGBA of the material's texture called `name`. */
export function sample(name: string, at: Input<2> = uv()): GraphNode<4> {
  return fixed({ operation: "sample", width: 4, name: String(name) }, [at, 2]);
}

/**
 * The world-space normal for a texel of a tangent-space normal map, in glTF's convention. On a mesh
 * without tangents, the frame follows `at`, which should be the UVs that were sampled.
 */
export function normalMap(
  texel: Input<3>,
  strength: Input<1> = 1,
  at: Input<2> = uv(),
): GraphNode<3> {
  return fixed({ operation: "normalMap", width: 3 }, [texel, 3], [strength, 1], [at, 2]);
}

/**
 * The world-space unit vector along the surface for a direction in tangent space; by default the
 * tangent itself. On a mesh without tangents the frame follows `at`, and without UVs it is zero.
 */
export function tangentDirection(direction: Input<2> = [1, 0], at: Input<2> = uv()): GraphNode<3> {
  const texel = add(multiply(combine(3, direction, 0), 0.5), 0.5);
  return normalMap(texel, 1, at);
}

/** Picks components by one to four letters from `xyzw` or `rgba`. */
export function swizzle<const S extends string>(
  value: GraphNode,
  letters: S,
): GraphNode<LetterCount<S>> {
  const node = { operation: "swizzle", name: letters, inputs: [toNode(value)] } as const;
  const { width } = node.inputs[0];
  const [axes, channels] = ["xyzw", "rgba"].map((all) => all.slice(0, width));
  if (!new RegExp(`^([${axes}]{1,4}|[${channels}]{1,4})$`).test(letters)) {
    refuse(node, `a ${typeName(width)} takes one to four letters from ${axes} or ${channels}`);
  }
  return seal({ ...node, width: letters.length as Width });
}

/** Joins floats and vectors into one vector of the given width. */
export function combine<W extends 2 | 3 | 4>(width: W, ...parts: Input[]): GraphNode<W> {
  const node = { operation: "combine", width, inputs: parts.map(toNode) } as const;
  const total = node.inputs.reduce((sum, input) => sum + input.width, 0);
  if (total !== width || total < 2 || total > 4) {
    refuse(node, `its parts have ${total} components; a vector of ${width} was asked for`);
  }
  return seal(node);
}

/** `a + b`. */
export const add: Binary = binary("add");
/** `a - b`. */
export const subtract: Binary = binary("subtract");
/** `a * b`. */
export const multiply: Binary = binary("multiply");
/** `a / b`. */
export const divide: Binary = binary("divide");
/** The lesser of `a` and `b`. */
export const min: Binary = binary("min");
/** The greater of `a` and `b`. */
export const max: Binary = binary("max");
/** `a` to the power of `b`. */
export const power: Binary = binary("power");
/** 1 where `b` has reached the edge `a`, otherwise 0. */
export const step: Binary = binary("step");

/** `a` where `amount` is 0 and `b` where it is 1. */
export function mix<const A extends Input, const B extends Matching<A>>(
  a: A,
  b: B,
  amount: Input<Widest<A | B>> | Input<1>,
): GraphNode<Widest<A | B>> {
  return componentWise("mix", a, b, amount);
}

/** The dot product of two vectors of one width. */
export function dot<W extends 2 | 3 | 4>(a: GraphNode<W>, b: NoInfer<Input<W>>): GraphNode<1> {
  const width = Math.max(2, toNode(a).width) as Width;
  return fixed({ operation: "dot", width: 1 }, [a, width], [b, width]);
}

/** The length of a vector. */
export function length(value: GraphNode): GraphNode<1> {
  return seal({ operation: "length", width: 1, inputs: [toNode(value)] });
}

/** The unit vector in the same direction. */
export function normalize<W extends 2 | 3 | 4>(value: GraphNode<W>): GraphNode<W> {
  const width = Math.max(2, toNode(value).width) as W;
  return fixed({ operation: "normalize", width }, [value, width]);
}

/** The absolute value. */
export const abs: Unary = unary("abs");
/** Rounded down. */
export const floor: Unary = unary("floor");
/** The part after the point. */
export const fract: Unary = unary("fract");
/** The sine of radians. */
export const sin: Unary = unary("sin");
/** The cosine of radians. */
export const cos: Unary = unary("cos");
/** Clamped between 0 and 1. */
export const saturate: Unary = unary("saturate");
