/** Reads what deforms a primitive: its skin, its joints' influences and its morph targets. */

import type { Influences, MorphTarget, Skin as RiggedSkin } from "../animation/deformer.ts";
import { writePalette } from "../animation/palette.ts";
import { AFFINE_LENGTH } from "../basis_columns.ts";
import { findNonFinite } from "../geometry.ts";
import { type Affine, affineNumbers, IDENTITY, matrixAffine } from "../transform.ts";
import { readFloats } from "./accessors.ts";
import type { Job } from "./job.ts";
import type { Accessor, Node, Skin } from "./library.ts";
import { invalid, quote } from "./messages.ts";
import type { Vertices } from "./vertices.ts";

/** A skin as its joints stand by default. */
export interface Skeleton {
  readonly skin: RiggedSkin;
  /** Takes the vertices to the space of `origin`. */
  readonly palette: Float64Array;
  /** From the posed vertices to the model. It replaces the transform of the skinned node. */
  readonly origin: Affine;
}

export function poseSkeleton(
  source: Skin,
  worlds: ReadonlyMap<Node, Affine>,
  indices: ReadonlyMap<Node, number>,
): Skeleton {
  const nodes = source.listJoints();
  const accessor = source.getInverseBindMatrices();
  const binds = accessor && readFloats(accessor);
  if (binds && (binds.length < nodes.length * 16 || findNonFinite(binds) >= 0)) {
    invalid(`skin ${quote(source.getName())} lacks finite inverse bind matrices for its joints`);
  }
  const inverseBinds = affineNumbers(
    nodes.map((_, at) => binds ? matrixAffine(binds.subarray(at * 16, at * 16 + 16)) : IDENTITY),
  );
  const palette = new Float64Array(nodes.length * AFFINE_LENGTH);
  const placed = nodes.map((node) => worlds.get(node)!);
  writePalette(palette, { joints: [...nodes.keys()], inverseBinds }, affineNumbers(placed));
  return {
    skin: { joints: nodes.map((node) => indices.get(node)!), inverseBinds },
    palette,
    origin: { basis: IDENTITY.basis, position: placed[0].position },
  };
}

/** Exporters do not always normalise weights. A vertex without any follows the first joint. */
export function readInfluences(vertices: Vertices, { joints: nodes }: RiggedSkin): Influences {
  const sets: { joints: Float32Array; weights: Float32Array }[] = [];
  while (true) {
    const joints = vertices.read(`JOINTS_${sets.length}`, [4]);
    const weights = vertices.read(`WEIGHTS_${sets.length}`, [4]);
    if (!joints || !weights) break;
    sets.push({ joints, weights });
  }
  const width = 4 * sets.length || 1;
  const joints = new Uint32Array(vertices.count * width);
  const weights = new Float32Array(vertices.count * width);
  for (let vertex = 0; vertex < vertices.count; vertex++) {
    const first = vertex * width;
    let end = first;
    let total = 0;
    for (const set of sets) {
      for (let at = vertex * 4; at < vertex * 4 + 4; at++) {
        if (!(set.weights[at] > 0 && set.weights[at] < Infinity)) continue;
        if (nodes[set.joints[at]] === undefined) {
          const found = `${vertices.label} uses joint ${set.joints[at]}`;
          invalid(`${found}, out of range for the ${nodes.length} of its skin`);
        }
        joints[end] = set.joints[at];
        total += weights[end++] = set.weights[at];
      }
    }
    for (let at = first; at < end; at++) weights[at] /= total;
    if (end === first) weights[first] = 1;
  }
  return { width, joints, weights };
}

/** Offsets that cannot be used are left out with a warning. */
export function readTargets(vertices: Vertices, job: Job): MorphTarget[] {
  const stored = vertices.primitive.getAttribute("POSITION")!.getCount();
  return vertices.primitive.listTargets().map((target, index) => {
    const read = (semantic: string, widths: number[]): Float32Array | undefined => {
      const accessor = target.getAttribute(semantic);
      if (!accessor) return undefined;
      const width = accessor.getElementSize();
      if (!widths.includes(width) || accessor.getCount() < stored || !isAllFinite(accessor)) {
        const what = `${semantic} of morph target ${index} of ${vertices.label}`;
        job.warn(`${what} lacks three finite numbers for each vertex, and is ignored`);
        return undefined;
      }
      const values = vertices.read(semantic, widths, target)!;
      const offsets = width === 3 ? values : values.filter((_, at) => at % width < 3);
      if (offsets.buffer !== readFloats(accessor).buffer) {
        job.reserve("geometry", offsets.byteLength);
      }
      return offsets;
    };
    return {
      positions: read("POSITION", [3]),
      normals: read("NORMAL", [3]),
      tangents: read("TANGENT", [3, 4]),
    };
  });
}

/** Many targets may share an accessor, and it is searched once. */
const finite = new WeakMap<Accessor, boolean>();

function isAllFinite(accessor: Accessor): boolean {
  if (!finite.has(accessor)) finite.set(accessor, findNonFinite(readFloats(accessor)) < 0);
  return finite.get(accessor)!;
}
