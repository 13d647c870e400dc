/** How a material's shader gets its vertices from the pool. */

import type { VertexBufferLayout } from "../../rhi/mod.ts";
import { constants, struct } from "../gpu/struct.ts";
import { MARKS } from "./structs.ts";
import pieces from "./wgsl/pieces.wgsl" with { type: "text" };
import pooled from "./wgsl/pooled.wgsl" with { type: "text" };

/** A mesh with up to this many vertices has two indices in each word of the pool. */
export const SHORT_VERTICES = 2 ** 16;
/** A hint names the piece of every so many triangles. */
export const HINT_SPACING = 256;
/** Hints take at most 4 MiB. The triangles after them are found by a longer search. */
export const MAX_HINTS = 2 ** 20;

/** A pooled entry that is in view, at one level of detail. */
export const PIECE = struct("Piece", {
  relative_position: "vec3f",
  object: "u32",
  material: "u32",
  first_word: "u32",
  vertex_capacity: "u32",
  first_index: "u32",
  /** How many triangles the pieces before it have. */
  first_triangle: "u32",
  /** The high bits of its built indices. */
  index_base: "u32",
});

/**
 * The arguments of an indirect draw, and then what its vertex shader must know. Each pooled batch has
 * one with indices, and one without for the triangles that the index buffer has no room for.
 */
export const POOLED_DRAW = struct("PooledDraw", {
  count: "u32",
  instance_count: "u32",
  first_index: "u32",
  base_vertex: "u32",
  first_instance: "u32",
  /** The first piece, or without indices the first triangle. */
  first: "u32",
  /** How many low bits of an index are the vertex; the rest are the piece. 0 without indices. */
  vertex_bits: "u32",
});

/** A pooled draw has one instance, whose input is the draw itself. */
export const POOLED_DRAW_LAYOUT: VertexBufferLayout = {
  stride: POOLED_DRAW.bytes,
  step: "instance",
  attributes: [
    { location: 0, format: "uint32", offset: 4 * POOLED_DRAW.at.first },
    { location: 1, format: "uint32", offset: 4 * POOLED_DRAW.at.vertex_bits },
  ],
};

/** They follow the view's own bindings in group 0. */
export const POOL_BINDINGS = { geometry: 8, pieces: 9, hints: 10 } as const;

export const PIECE_DECLARATIONS: string = `${PIECE.wgsl}
struct Hints {
    indexed_triangles: u32,
    // After the last hint comes the last piece.
    pieces: array<u32>,
}
` + constants({
  SHORT_VERTICES,
  HINT_SPACING,
  MAX_HINTS,
  MIRRORED: MARKS.mirrored,
  BACK_SIDE: MARKS.backSide,
  SIMPLIFIED: MARKS.simplified,
});

export const POOLED_INPUT: string = `${PIECE_DECLARATIONS}
@group(0) @binding(${POOL_BINDINGS.geometry}) var<storage, read> geometry: array<u32>;
@group(0) @binding(${POOL_BINDINGS.pieces}) var<storage, read> pieces: array<Piece>;
@group(0) @binding(${POOL_BINDINGS.hints}) var<storage, read> hints: Hints;
${pieces}${pooled}`;
