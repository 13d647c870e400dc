/**
 * A stage is a scene as plain data, which every contender builds from. Nothing in this folder loads
 * an engine. Colours are linear, and lengths are in metres.
 *
 * @module
 */
import { type Finish, phaseOf } from "../../../host/scenes/cubes_layout.ts";
import type { Color, Vec3 } from "../../../scene/mod.ts";

export { bobHeights, phaseOf, SUN } from "../../../host/scenes/cubes_layout.ts";

/** Gantry's default background, `#0d1724`, in sRGB. */
export const BACKGROUND = [13 / 255, 23 / 255, 36 / 255] as const;

/** The edge of every contender's shadow maps, which is Gantry's default. */
export const SHADOW_MAP_SIZE = 2048;

export interface Shape {
  readonly positions: Float32Array<ArrayBuffer>;
  readonly normals: Float32Array<ArrayBuffer>;
  readonly uvs?: Float32Array<ArrayBuffer>;
  readonly indices: Uint16Array<ArrayBuffer>;
}

/** A square sRGB image, which repeats and has mipmaps. */
export interface Image {
  readonly edge: number;
  readonly pixels: Uint8Array<ArrayBuffer>;
}

export interface Surface extends Finish {
  /** Given for a surface that is blended. */
  readonly opacity?: number;
  /** Multiplies the base colour. */
  readonly image?: Image;
}

export interface PointLight {
  readonly position: Vec3;
  readonly color: Color;
  readonly range: number;
  readonly intensity: number;
}

export interface Lens {
  /** In radians. */
  readonly fovY: number;
  readonly near: number;
  /** For engines that need a far plane. Nothing is beyond it. */
  readonly far: number;
}

interface Pose {
  readonly eye: Vec3;
  readonly target: Vec3;
}

/** What happens to a few objects in one frame. */
export interface Edits {
  /** These go to their {@link heightAt} that time. */
  readonly moved: readonly number[];
  /** These are all removed, and then identical objects are added in their places. */
  readonly replaced: readonly number[];
  /**
   * Whether each replacement has a mesh that the engine has never seen: a {@link copyOf} the old
   * one.
   */
  readonly withNewMeshes: boolean;
}

export interface Stage {
  readonly shapes: readonly Shape[];
  readonly surfaces: readonly Surface[];
  /** How many objects there are. The arrays below describe each. */
  readonly count: number;
  readonly shapeOf: Uint32Array;
  readonly surfaceOf: Uint32Array;
  /** The x, y and z of each at rest. */
  readonly positions: Float32Array;
  /** How far each is turned about +Y, in radians. */
  readonly headings?: Float32Array;
  /** Given when every shape is a box, so that one unit box can stand for all. */
  readonly boxSizes?: readonly Vec3[];
  /** Beside the `SUN`, which every stage has. */
  readonly pointLights?: readonly PointLight[];
  /** Given when the sun casts shadows: the sphere that a peer fits its one map to. */
  readonly shadows?: { readonly center: Vec3; readonly radius: number };
  readonly lens: Lens;
  pose(seconds: number): Pose;
  /** Whether every object goes to its {@link heightAt} the time, in every frame. */
  readonly allMove?: boolean;
  /** Whether Gantry is given them all in one array, as the tuned peers always are. */
  readonly inBulk?: boolean;
  /** Called once for each frame. */
  nextEdits?(): Edits;
}

export function positionOf({ positions }: Stage, object: number): Vec3 {
  return [positions[object * 3], positions[object * 3 + 1], positions[object * 3 + 2]];
}

/** Where a moving object is, given that time's `bobHeights`. */
export function heightAt(stage: Stage, object: number, heights: Float64Array): number {
  return stage.positions[object * 3 + 1] + heights[phaseOf(object)];
}

export function copyOf({ positions, normals, uvs, indices }: Shape): Shape {
  return {
    positions: positions.slice(),
    normals: normals.slice(),
    uvs: uvs?.slice(),
    indices: indices.slice(),
  };
}

/** A number for each object. */
export function numbered(count: number, valueOf: (object: number) => number): Uint32Array {
  return new Uint32Array(count).map((_, object) => valueOf(object));
}
