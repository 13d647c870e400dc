/** The types with which TypeScript works out the widths of a graph's nodes. */

import type { GraphNode, Input, Width } from "./node.ts";

/** The width of a node or a plain value; for a union, each of their widths. */
export type WidthOf<T> = T extends GraphNode<infer W> ? W
  : T extends number ? 1
  : T extends { length: infer W extends Width } ? W
  : never;

/** The width of an operation on `T`, where a float spreads over any vector. */
export type Widest<T> = [Exclude<WidthOf<T>, 1>] extends [never] ? 1 : Exclude<WidthOf<T>, 1>;

/** What can be paired with `T`: a value of its width or a float, and anything if it is a float. */
export type Matching<T> = WidthOf<T> extends 1 ? Input : Input<WidthOf<T>> | Input<1>;

/** The width of a swizzle's letters. */
export type LetterCount<S extends string, Seen extends 0[] = []> = string extends S ? Width
  : S extends `${string}${infer Rest}` ? LetterCount<Rest, [...Seen, 0]>
  : Extract<Seen["length"], Width>;

/** An operation on each pair of components. */
export type Binary = <const A extends Input, const B extends Matching<A>>(
  a: A,
  b: B,
) => GraphNode<Widest<A | B>>;

/** An operation that keeps the width. */
export type Unary = <W extends Width>(value: GraphNode<W>) => GraphNode<W>;
