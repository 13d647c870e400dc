/** The structs that several shaders share. "Relative" means in world axes, with the camera at the origin. */

import { struct } from "../gpu/struct.ts";

export const VIEW = struct("View", {
  relative_to_clip: "mat4x4f",
  /** The camera's position: the low and high words of three f64s. */
  eye_low: "vec3u",
  exposure: "f32",
  eye_high: "vec3u",
  tone_mapping: "u32",
  forward: "vec3f",
  orthographic: "f32",
  /** Inside is where dot(plane.xyz, relative) + plane.w >= 0. */
  planes: "array<vec4f, 6>",
  /** The camera's position again, rounded, for graphs that ask for world positions. */
  eye: "vec3f",
  time: "f32",
  /** In pixels. */
  origin: "vec2f",
  size: "vec2f",
  /** The colour behind everything, multiplied by its alpha. */
  backdrop: "vec4f",
  bloom: "f32",
  /** Entries with any of these marks are left out. */
  skipped_marks: "u32",
  /** The camera, also in a shadow map: its relative position and 1, or the way to it and 0. */
  viewer: "vec4f",
});

/** An entry's `material` is a record's index, with its object's marks in the bits above. */
export const MARKS = {
  /** Only a piece has this, when it is drawn at a coarser level of detail. */
  simplified: 1 << 27,
  castsNoShadow: 1 << 28,
  receivesNoShadow: 1 << 29,
  /** Only pooled entries have these two. */
  mirrored: 1 << 30,
  backSide: 2 ** 31,
} as const;
export const RECORD_MASK = MARKS.simplified - 1;

/** The position is three f64s. Their words fill the gaps, so that a record is one cache line. */
export const OBJECT = struct("Object", {
  x_axis: "vec3f",
  x_low: "u32",
  y_axis: "vec3f",
  y_low: "u32",
  z_axis: "vec3f",
  z_low: "u32",
  high: "vec3u",
  /** Brings the cofactors of the axes near to 1. */
  normal_scale: "f32",
});

/** An entry that has passed culling. A draw has one instance for each. */
export const VISIBLE = struct("Visible", {
  relative_position: "array<f32, 3>",
  object: "u32",
  material: "u32",
});

export const LIGHTING = struct("Lighting", {
  /** The first directional light needs no list. */
  towards_sun: "vec3f",
  environment: "f32",
  sun_color: "vec3f",
  /** The list begins with the lights that reach everywhere; the rest have a range. */
  unbounded_count: "u32",
  right: "vec3f",
  light_count: "u32",
  up: "vec3f",
  /** Slice = log2(1 + (depth - first_depth) / slice_unit) * slices_per_doubling. */
  first_depth: "f32",
  /** Half the view's width and height: at depth 1, or at any depth when it is orthographic. */
  half_size: "vec2f",
  slice_unit: "f32",
  slices_per_doubling: "f32",
  /** The relative position of the point that the lights' positions are measured from. */
  anchor: "vec3f",
  sky_blur: "f32",
  /** A quaternion from the world's axes to those of the environment's image. */
  environment_turn: "vec4f",
});

export const LIGHT = struct("Light", {
  position: "vec3f",
  /** 0 for no range. */
  inverse_range_squared: "f32",
  color: "vec3f",
  /** The cone's strength is cosine * cone_scale + cone_offset, clamped and squared. */
  cone_scale: "f32",
  direction: "vec3f",
  cone_offset: "f32",
  directional: "f32",
});

/** Stands for the sun, which has no index in the list of lights. */
export const SUN_INDEX = 0xffffffff;

/** The cells across, down and deep of the grid that says which lights reach where. */
export const GRID = [32, 18, 32] as const;
const CLUSTER_CAPACITY = 63;

export const CLUSTER = struct("Cluster", {
  /** Above the capacity, the list is incomplete and every light must be tried. */
  count: "u32",
  lights: `array<u32, ${CLUSTER_CAPACITY}>`,
});

export const LIGHTS_WGSL: string = `${LIGHTING.wgsl}${LIGHT.wgsl}${CLUSTER.wgsl}
const GRID = vec3u(${GRID.join(", ")});
const CLUSTER_CAPACITY = ${CLUSTER_CAPACITY}u;
const SUN_INDEX = ${SUN_INDEX}u;

fn cluster_index(cell: vec3u) -> u32 {
    return (cell.z * GRID.y + cell.y) * GRID.x + cell.x;
}
`;

/** What a draw of wide lines or large points must know of them. */
export const WIDE = struct("Wide", { first_index: "u32", pixels: "f32" });
