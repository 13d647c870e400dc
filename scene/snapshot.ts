import type { Color } from "./color.ts";
import type { LightState } from "./light.ts";
import type { Material } from "./material/material.ts";
import type { Mesh } from "./mesh.ts";

/** A mesh with a material for each submesh. Objects that look alike share one. */
export interface Appearance {
  /** The geometry. */
  readonly mesh: Mesh;
  /** One for each submesh. */
  readonly materials: readonly Material[];
}

/** Numbers per object in {@link SceneContents.positions}. */
export const POSITION_LENGTH = 3;
/** Numbers per object in {@link SceneContents.shapes}. */
export const SHAPE_LENGTH = 10;
/** The bits of {@link SceneContents.flags}. */
export const HIDDEN = 1, MIRRORED = 2;

/**
 * What differs from the snapshot before. Objects are named by slot, each once in a list. A list is
 * undefined when so many changed that all should be read.
 */
export interface SceneChanges {
  /** Objects with a new position. */
  readonly moved: Uint32Array | undefined;
  /** Objects with a new rotation, scale or shear. */
  readonly reshaped: Uint32Array | undefined;
  /** Objects that were added or removed, or have new flags or a new appearance. */
  readonly restyled: Uint32Array | undefined;
  /** Materials with a new parameter value. */
  readonly materials: readonly Material[];
}

/** A scene as a renderer reads it. It copies nothing, so take a new one for each frame. */
export interface Snapshot {
  /** Names this state of the objects and materials. No two states share one, in any scene. */
  readonly revision: number;
}

/** What a snapshot holds: the scene's own flat arrays, indexed by an object's slot. */
export interface SceneContents extends Snapshot {
  /** The slots in use are below this. */
  readonly slotCount: number;
  /** x, y and z of each slot. */
  readonly positions: Float64Array;
  /** For each slot a unit quaternion, a scale, and the shears xy, xz and yz. */
  readonly shapes: Float32Array;
  /** For each slot, 1 when it is hidden plus 2 when its transform mirrors. */
  readonly flags: Uint8Array;
  /** For each slot; undefined where it is free. */
  readonly appearances: readonly (Appearance | undefined)[];
  /** The visible lights. It is the same array for as long as none changes. */
  readonly lights: readonly LightState[];
  /** The strength of the studio environment. */
  readonly environment: number;
  /** The colour behind everything. */
  readonly background: Color;
  /** What changed since an earlier revision, or undefined when that is not the one just before. */
  changesSince(revision: number): SceneChanges | undefined;
}

export function contentsOf(snapshot: Snapshot): SceneContents {
  if (snapshot && "changesSince" in snapshot) return snapshot as SceneContents;
  throw new TypeError("Cannot draw that: give scene.snapshot()");
}
