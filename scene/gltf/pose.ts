import { type Affine, compose, matrixAffine } from "../transform.ts";
import { cross, dot, scale } from "../vector.ts";
import { findNonFinite, readFloats } from "./accessors.ts";
import type { Node, Skin } from "./library.ts";
import { invalid, quote } from "./messages.ts";
import type { Vertices } from "./vertices.ts";

/** The attributes that a pose moves. */
export interface Surface {
  positions: Float32Array;
  normals?: Float32Array;
  tangents?: Float32Array;
}

/** A skin as its joints stand by default. */
export interface Skeleton {
  /** For each joint, 16 numbers that take a vertex to the space of `origin`. */
  readonly joints: Float64Array;
  /** From the posed vertices to the model. It replaces the transform of the skinned node. */
  readonly origin: Affine;
}

export function poseSkeleton(skin: Skin, worlds: ReadonlyMap<Node, Affine>): Skeleton {
  const nodes = skin.listJoints(), accessor = skin.getInverseBindMatrices();
  const binds = accessor && readFloats(accessor);
  if (binds && (binds.length < nodes.length * 16 || findNonFinite(binds) >= 0)) {
    invalid(`skin ${quote(skin.getName())} lacks finite inverse bind matrices for its joints`);
  }
  const posed = nodes.map((node, joint) => {
    const world = worlds.get(node)!, bind = binds?.subarray(joint * 16, joint * 16 + 16);
    return bind ? matrixAffine(compose(world, matrixAffine(bind))) : world;
  });
  // The position and any mirroring stay out of the vertices: a far-off figure keeps its precision,
  // and the renderer turns the winding of a mirrored one.
  const [x, y, z] = posed[0].basis, { position } = worlds.get(nodes[0])!;
  const side = dot(cross(x, y), z) < 0 ? -1 : 1;
  const origin: Affine = { basis: [[side, 0, 0], [0, side, 0], [0, 0, side]], position };
  const inverse: Affine = { basis: origin.basis, position: scale(position, -side) };
  return { origin, joints: Float64Array.from(posed.flatMap((joint) => compose(inverse, joint))) };
}

/** The surface with its morph targets added. */
export function morph(surface: Surface, vertices: Vertices, weights: readonly number[]): Surface {
  const targets = vertices.primitive.listTargets();
  const displace = (semantic: string, base: Float32Array, width: number): Float32Array => {
    let values = base;
    targets.forEach((target, index) => {
      const weight = weights[index];
      const offsets = weight && vertices.read(semantic, [3, width], target);
      if (!offsets) return;
      if (values === base) values = base.slice();
      const stride = offsets.length / vertices.count;
      for (let vertex = 0; vertex < vertices.count; vertex++) {
        for (let i = 0; i < 3; i++) {
          values[vertex * width + i] += weight * offsets[vertex * stride + i];
        }
      }
    });
    return values;
  };
  return {
    positions: displace("POSITION", surface.positions, 3),
    normals: surface.normals && displace("NORMAL", surface.normals, 3),
    tangents: surface.tangents && displace("TANGENT", surface.tangents, 4),
  };
}

/** The surface with each vertex moved by its joints. */
export function applySkin(surface: Surface, vertices: Vertices, { joints }: Skeleton): Surface {
  const influences: { joints: Float32Array; weights: Float32Array }[] = [];
  for (let set = 0;; set++) {
    const joints = vertices.read(`JOINTS_${set}`, [4]);
    const weights = vertices.read(`WEIGHTS_${set}`, [4]);
    if (!joints || !weights) break;
    influences.push({ joints, weights });
  }
  const positions = surface.positions.slice();
  const normals = surface.normals?.slice(), tangents = surface.tangents?.slice();
  const blend = new Float64Array(16), cofactors = new Float64Array(16);
  for (let vertex = 0; vertex < vertices.count; vertex++) {
    blend.fill(0);
    for (const set of influences) {
      for (let at = vertex * 4; at < vertex * 4 + 4; at++) {
        const weight = set.weights[at], joint = set.joints[at];
        if (!(weight > 0)) continue;
        if (joints[joint * 16] === undefined) {
          const found = `${vertices.label} uses joint ${joint}`;
          invalid(`${found}, out of range for the ${joints.length / 16} of its skin`);
        }
        for (let i = 0; i < 16; i++) blend[i] += weight * joints[joint * 16 + i];
      }
    }
    // The last element has summed the weights, which exporters do not always normalise.
    const total = blend[15];
    for (let i = 0; i < 16; i++) blend[i] = total > 0 ? blend[i] / total : joints[i];
    transform(blend, positions, vertex * 3, true);
    if (tangents) transform(blend, tangents, vertex * 4, false);
    if (normals) transform(normalMatrix(blend, cofactors), normals, vertex * 3, false);
  }
  return { positions, normals, tangents };
}

/** Transforms a point, or a direction that is then made a unit vector, in place. */
function transform(m: Float64Array, values: Float32Array, at: number, isPoint: boolean): void {
  const a = values[at], b = values[at + 1], c = values[at + 2], w = isPoint ? 1 : 0;
  const x = m[0] * a + m[4] * b + m[8] * c + m[12] * w;
  const y = m[1] * a + m[5] * b + m[9] * c + m[13] * w;
  const z = m[2] * a + m[6] * b + m[10] * c + m[14] * w;
  const length = isPoint ? 1 : Math.sqrt(x * x + y * y + z * z) || 1;
  values[at] = x / length;
  values[at + 1] = y / length;
  values[at + 2] = z / length;
}

/** The inverse transpose, up to a scale: each column is the cross product of the other two. */
function normalMatrix(m: Float64Array, into: Float64Array): Float64Array {
  for (let column = 0; column < 3; column++) {
    const a = (column + 1) % 3 * 4, b = (column + 2) % 3 * 4;
    into[column * 4] = m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1];
    into[column * 4 + 1] = m[a + 2] * m[b] - m[a] * m[b + 2];
    into[column * 4 + 2] = m[a] * m[b + 1] - m[a + 1] * m[b];
  }
  return into;
}
