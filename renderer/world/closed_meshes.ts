import { type Mesh, meshEdits } from "../../scene/mesh.ts";
import { cross, dot, type Vec3 } from "../../scene/vector.ts";
import { onceFor } from "../gpu/once_for.ts";

/** Checking a larger submesh would take more than a millisecond or so. */
const MAX_TRIANGLES = 1024;

const answersFor = onceFor((_mesh: Mesh) => new Map<number, boolean>());

/**
 * Whether a submesh is known to be the outside of a solid, so that its front faces hide all of its
 * back faces. One that has been edited never is.
 */
export function isClosed(mesh: Mesh, submesh: number): boolean {
  const { start, count } = mesh.submeshes[submesh];
  if (count > 3 * MAX_TRIANGLES || meshEdits.version(mesh) > 0) return false;
  const answers = answersFor(mesh);
  if (!answers.has(submesh)) {
    answers.set(
      submesh,
      enclosesVolume(mesh.positions, mesh.indices.subarray(start, start + count)),
    );
  }
  return answers.get(submesh)!;
}

/** Whether {@link isClosed} has ever said so. */
export function wasClosed(mesh: Mesh, submesh: number): boolean {
  return answersFor(mesh).get(submesh) ?? false;
}

function enclosesVolume(positions: Float32Array, indices: Uint16Array | Uint32Array): boolean {
  const corners = Array.from(indices, (index): Vec3 => [
    positions[3 * index],
    positions[3 * index + 1],
    positions[3 * index + 2],
  ]);
  // Vertices at one place are one, whatever their normals and UVs.
  const places = new Map(corners.map((corner, nth) => [corner.join(), nth]));
  const numbers = corners.map((corner) => places.get(corner.join())!);
  /** For each edge, how much more often it is walked one way than the other. */
  const balances = new Map<number, number>();
  let volume = 0;
  for (let first = 0; first < corners.length; first += 3) {
    volume += dot(corners[first], cross(corners[first + 1], corners[first + 2]));
    for (let side = 0; side < 3; side++) {
      const from = numbers[first + side];
      const to = numbers[first + (side + 1) % 3];
      const edge = Math.min(from, to) * corners.length + Math.max(from, to);
      balances.set(edge, (balances.get(edge) ?? 0) + Math.sign(to - from));
    }
  }
  return volume > 0 && [...balances.values()].every((balance) => balance === 0);
}
