/** The structs of pooled geometry. */

import { MAX_LEVELS } from "../../detail/level_builder.ts";
import { struct } from "../../gpu/struct.ts";
import { BLOCK_SIZE } from "../batches.ts";

const LEVELS = MAX_LEVELS + 1;

/** A submesh in the pool. Level 0 is the submesh itself. */
export const SHAPE = struct("Shape", {
  center: "vec3f",
  /** The word of the pool at which its mesh's vertex streams begin. */
  first_word: "u32",
  extent: "vec3f",
  /** How many vertices each stream has room for. */
  vertex_capacity: "u32",
  level_count: "u32",
  /** Counted in indices from the start of the pool. */
  first_index: `array<u32, ${LEVELS}>`,
  triangles: `array<u32, ${LEVELS}>`,
  error: `array<f32, ${LEVELS}>`,
});

/** What was chosen for the entries of one workgroup. Counts are of pieces, and of triangles. */
export const CHOICES = struct("Choices", {
  before_block: "vec2u",
  before_entry: `array<vec2u, ${BLOCK_SIZE}>`,
  level: `array<u32, ${BLOCK_SIZE}>`,
});

export const ALLOWANCE = struct("Allowance", {
  /** How many triangles the index buffer holds. */
  triangles: "u32",
  /** A level may be drawn if its error on the screen is below this. */
  error_pixels: "f32",
});
