/** What a renderer reads of a scene: flat arrays in world space, and what changed in them. */

import type { Deformation } from "./animation/deformation.ts";
import type { Bounds } from "./bounds.ts";
import type { Color } from "./color.ts";
import type { Environment } from "./environment/environment.ts";
import type { GpuBuffer } from "./gpu_buffer.ts";
import type { LightState } from "./light_state.ts";
import type { Material } from "./material/material.ts";
import type { Mesh } from "./mesh.ts";
import type { Quaternion } from "./vector.ts";

/** A slot's page is `slot >>> PAGE_BITS`, and its row in that page is `slot & PAGE_MASK`. */
export const PAGE_BITS = 14;
export const PAGE_SLOTS = 1 << PAGE_BITS;
export const PAGE_MASK = PAGE_SLOTS - 1;

/** Numbers in a row of {@link TransformPage.positions}. */
export const POSITION_LENGTH = 3;
/** Numbers in a row of {@link TransformPage.bases}. */
export const BASIS_LENGTH = 9;

/** In {@link TransformPage.flags}: the object or one of its ancestors is not visible. */
export const HIDDEN = 1;
/** In {@link TransformPage.flags}: the object's world transform turns space inside out. */
export const MIRRORED = 2;
/** In {@link TransformPage.flags}: the object is left out of shadow maps. */
export const CASTS_NO_SHADOW = 4;
/** In {@link TransformPage.flags}: the object is lit as if nothing cast a shadow. */
export const RECEIVES_NO_SHADOW = 8;

/** The world transforms of {@link PAGE_SLOTS} neighbouring slots. A page never moves. */
export interface TransformPage {
  readonly positions: Float64Array;
  /** Where each object's X, Y and Z axes point, with its scale and shear. */
  readonly bases: Float32Array;
  readonly flags: Uint8Array;
}

/** Copies of a mesh whose places are in a buffer on the GPU. */
export interface InstanceSource {
  readonly buffer: GpuBuffer;
  /** Bytes from one instance to the next; a multiple of 16. */
  readonly stride: number;
  /** How many are drawn. It may differ in every frame, and is listed as no change. */
  readonly count: number;
  /** A box around all of them in the object's own space. Without one they are never culled. */
  readonly bounds: Bounds | undefined;
}

/** A mesh with a material for each submesh. Objects that look alike share one. */
export interface Appearance {
  readonly mesh: Mesh;
  readonly materials: readonly Material[];
  /** How many objects have it, if it is one that they can share. */
  readonly users?: number;
  readonly instances?: InstanceSource;
  /** Once a skinned or morphed mesh has left its default pose: its positions, indices and bounds. */
  readonly deformation?: Deformation;
}

/**
 * What differs from an earlier snapshot. Each list names a slot at most once, and is undefined when
 * so many changed that all should be read. The lists stay valid until the scene's next snapshot.
 */
export interface SceneChanges {
  /** Slots with a new position, or whose deformation has a new box. */
  readonly moved: Uint32Array | undefined;
  /** Slots with a new basis. */
  readonly reshaped: Uint32Array | undefined;
  /** Slots that were filled or freed, or have new flags or a new appearance. */
  readonly reassigned: Uint32Array | undefined;
}

/** A scene as a renderer reads it. It copies nothing, so take a new one for each frame. */
export interface Snapshot {
  /** Names this state of the objects and materials. No two states share one, in any scene. */
  readonly revision: number;
}

/** What a snapshot holds. Edits to meshes, textures and materials are in `edits.ts`. */
export interface SceneContents extends Snapshot {
  /** The same object in every snapshot of one scene. */
  readonly identity: object;
  /** The slots in use are below this. */
  readonly slotCount: number;
  readonly pages: readonly TransformPage[];
  /** For each slot; undefined where there is nothing to draw. */
  readonly appearances: readonly (Appearance | undefined)[];
  /**
   * The lights that shine, in world space. It is the same array for as long as none changes, and a
   * light that did not change is the same object.
   */
  readonly lights: readonly LightState[];
  /** The strength of the environment. */
  readonly environment: number;
  /** Undefined for the studio. */
  readonly environmentMap: Environment | undefined;
  readonly environmentRotation: Quaternion;
  /** Whether the environment is drawn behind everything. */
  readonly sky: boolean;
  readonly skyBlur: number;
  /** The colour behind everything. */
  readonly background: Color;
  readonly backgroundAlpha: number;
  /** The scene's clock, in seconds. */
  readonly time: number;
  /** What changed since any earlier revision of this scene. Since revision 0, everything did. */
  changesSince(revision: number): SceneChanges;
}

export function contentsOf(snapshot: Snapshot): SceneContents {
  if (snapshot && "changesSince" in snapshot) return snapshot as SceneContents;
  throw new TypeError("Cannot draw that: give scene.snapshot()");
}
