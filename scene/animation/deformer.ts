/** How a mesh's vertices follow joints and morph weights, and that arithmetic on the CPU. */

import { AFFINE_LENGTH, volumeAt } from "../basis_columns.ts";
import type { Mesh } from "../mesh.ts";

/** The attributes that a pose moves. */
export interface Surface {
  readonly positions: Float32Array;
  readonly normals?: Float32Array;
  readonly tangents?: Float32Array;
}

/** What a weight of 1 adds to a surface: three numbers a vertex in each array. */
export type MorphTarget = Partial<Surface>;

/** The joints that move each vertex. A vertex's weights add up to 1, and its zeros come last. */
export interface Influences {
  /** How many each vertex has room for. */
  readonly width: number;
  readonly joints: Uint32Array;
  readonly weights: Float32Array;
}

export interface Skin {
  /** Indices of a model's nodes. */
  readonly joints: readonly number[];
  /** For each joint, the affine transform from the mesh's space to the joint's. */
  readonly inverseBinds: Float64Array;
}

/** All that a mesh's poses are made from. Every placed model shares it. */
export interface Deformer {
  /** The vertices before any morph or joint. */
  readonly rest: Surface;
  /** The primitives as the file winds them. */
  readonly indices: Uint16Array | Uint32Array;
  /** Whether the default pose mirrors a joint, so that the mesh is wound unlike `indices`. */
  readonly isMirroredByDefault: boolean;
  readonly targets: readonly MorphTarget[];
  readonly skinning?: { readonly skin: Skin; readonly influences: Influences };
}

/** An affine transform for each joint, from the rest surface to the posed one. */
export type Palette = Float32Array | Float64Array;

/** The deformer of each imported mesh that has one. The mesh itself holds the default pose. */
export const deformers = new WeakMap<Mesh, Deformer>();

/** The surface in a pose, as `deform.wgsl` works it out. What nothing moves is not copied. */
export function deform(
  { rest, targets, skinning }: Deformer,
  weights: ArrayLike<number>,
  palette: Palette | undefined,
): Surface {
  const morph = (name: keyof Surface, width: number): Float32Array | undefined => {
    const base = rest[name];
    return base && addTargets(base, width, targets.map((target) => target[name]), weights);
  };
  const morphed = {
    positions: morph("positions", 3)!,
    normals: morph("normals", 3),
    tangents: morph("tangents", 4),
  };
  return skinning && palette ? applySkin(morphed, skinning.influences, palette) : morphed;
}

function addTargets(
  base: Float32Array,
  width: number,
  targets: readonly (Float32Array | undefined)[],
  weights: ArrayLike<number>,
): Float32Array {
  let values = base;
  targets.forEach((offsets, target) => {
    const weight = weights[target];
    if (!offsets || !weight) return;
    if (values === base) values = base.slice();
    for (let from = 0, to = 0; from < offsets.length; from += 3, to += width) {
      for (let axis = 0; axis < 3; axis++) values[to + axis] += weight * offsets[from + axis];
    }
  });
  return values;
}

function applySkin(surface: Surface, influences: Influences, palette: Palette): Surface {
  const { width, joints, weights } = influences;
  const positions = surface.positions.slice();
  const normals = surface.normals?.slice();
  const tangents = surface.tangents?.slice();
  const blend = new Float64Array(AFFINE_LENGTH);
  const cofactors = new Float64Array(AFFINE_LENGTH);
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    blend.fill(0);
    for (let at = vertex * width; at < (vertex + 1) * width && weights[at] > 0; at++) {
      const from = joints[at] * AFFINE_LENGTH;
      for (let i = 0; i < AFFINE_LENGTH; i++) blend[i] += weights[at] * palette[from + i];
    }
    transform(blend, positions, vertex * 3, true);
    if (!normals) continue;
    const handedness = volumeAt(blend, 0) < 0 ? -1 : 1;
    transform(normalMatrix(blend, handedness, cofactors), normals, vertex * 3, false);
    if (!tangents) continue;
    transform(blend, tangents, vertex * 4, false);
    tangents[vertex * 4 + 3] *= handedness;
  }
  return { positions, normals, tangents };
}

/** Transforms a point, or a direction that is then made a unit vector, in place. */
function transform(m: Float64Array, values: Float32Array, at: number, isPoint: boolean): void {
  const a = values[at];
  const b = values[at + 1];
  const c = values[at + 2];
  const w = isPoint ? 1 : 0;
  const x = m[0] * a + m[3] * b + m[6] * c + m[9] * w;
  const y = m[1] * a + m[4] * b + m[7] * c + m[10] * w;
  const z = m[2] * a + m[5] * b + m[8] * c + m[11] * w;
  const length = isPoint ? 1 : Math.sqrt(x * x + y * y + z * z) || 1;
  values[at] = x / length;
  values[at + 1] = y / length;
  values[at + 2] = z / length;
}

/** The inverse transpose, up to a scale: each column is the cross product of the other two. */
function normalMatrix(m: Float64Array, handedness: number, into: Float64Array): Float64Array {
  for (let column = 0; column < 3; column++) {
    const a = (column + 1) % 3 * 3;
    const b = (column + 2) % 3 * 3;
    into[column * 3] = handedness * (m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1]);
    into[column * 3 + 1] = handedness * (m[a + 2] * m[b] - m[a] * m[b + 2]);
    into[column * 3 + 2] = handedness * (m[a] * m[b + 1] - m[a + 1] * m[b]);
  }
  return into;
}
