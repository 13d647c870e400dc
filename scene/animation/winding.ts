/** A mirrored joint turns its faces inside out, so the winding of those faces alone is reversed. */

import { AFFINE_LENGTH, volumeAt } from "../basis_columns.ts";
import { Mesh } from "../mesh.ts";
import type { Deformer, Palette } from "./deformer.ts";

/** How many windings of one mesh are kept for poses that may return. */
const MAX_KEPT = 16;

export function mirroredJoints(palette: Palette): number[] {
  const mirrored: number[] = [];
  for (let joint = 0; joint * AFFINE_LENGTH < palette.length; joint++) {
    if (volumeAt(palette, joint * AFFINE_LENGTH) < 0) mirrored.push(joint);
  }
  return mirrored;
}

/** A deformer's triangles, with those reversed whose weight lies mostly on mirrored joints. */
export function windTriangles(
  { indices, skinning }: Deformer,
  mirrored: readonly number[],
): Uint16Array | Uint32Array {
  if (!skinning || mirrored.length === 0) return indices;
  const { width, joints, weights } = skinning.influences;
  const isMirrored = new Set(mirrored);
  const wound = indices.slice();
  for (let first = 0; first < indices.length; first += 3) {
    let weight = 0;
    for (let corner = first; corner < first + 3; corner++) {
      for (let at = indices[corner] * width; at < (indices[corner] + 1) * width; at++) {
        if (isMirrored.has(joints[at])) weight += weights[at];
      }
    }
    if (weight <= 3 / 2) continue;
    wound[first + 1] = indices[first + 2];
    wound[first + 2] = indices[first + 1];
  }
  return wound;
}

const windings = new WeakMap<Mesh, Map<string, Mesh>>();

/** A mesh as it is wound for some mirrored joints. Placements that agree on those share it. */
export function woundMesh(mesh: Mesh, deformer: Deformer, mirrored: readonly number[]): Mesh {
  if (mesh.topology !== "triangles") return mesh;
  const known = windings.get(mesh) ?? new Map<string, Mesh>();
  windings.set(mesh, known);
  const key = mirrored.join();
  if (!known.has(key)) {
    if (known.size === MAX_KEPT) known.clear();
    const indices = windTriangles(deformer, mirrored);
    const { name, positions, normals, tangents, colors, uvs, submeshes } = mesh;
    const isSame = indices.every((index, at) => index === mesh.indices[at]);
    const options = { name, positions, normals, tangents, colors, uvs, submeshes, indices };
    known.set(key, isSame ? mesh : new Mesh(options));
  }
  return known.get(key)!;
}
