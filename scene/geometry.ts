/** The arrays of a mesh as plain data: the rules that they must meet, and their boxes. */
import { type Bounds, unionBounds } from "./bounds.ts";

/** How a submesh's indices are grouped. */
export type MeshTopology = "triangles" | "lines" | "points";

/** A range of a mesh's indices that is drawn with one material. */
export interface Submesh {
  /** The position of its first index. */
  readonly start: number;
  /** How many indices it has. */
  readonly count: number;
}

export type Indices = Uint16Array | Uint32Array;
export type MeasuredSubmesh = Submesh & { readonly bounds: Bounds };

/** Throws an error that names the mesh. `cause` completes "Cannot create mesh NAME: ...". */
export type Refuse = (cause: string) => never;

export const MAX_UV_SETS = 4;

export const INDICES_PER_PRIMITIVE: Record<MeshTopology, number> = {
  triangles: 3,
  lines: 2,
  points: 1,
};

/** The box of something that draws nothing. */
const NO_BOUNDS: Bounds = { min: [0, 0, 0], max: [0, 0, 0] };

export function checkFloats(name: string, values: Float32Array, refuse: Refuse): void {
  if (!(values instanceof Float32Array)) refuse(`${name} must be a Float32Array`);
}

/** Checks an attribute of `count` vertices, which messages number from `firstVertex`. */
export function checkAttribute(
  name: string,
  values: Float32Array,
  widths: readonly number[],
  { count, firstVertex = 0 }: { count: number; firstVertex?: number },
  refuse: Refuse,
): void {
  checkFloats(name, values, refuse);
  const width = widths.find((width) => values.length === width * count);
  if (width === undefined) {
    const wanted = `${widths.join(" or ")} for each of ${count} vertices`;
    refuse(`${name} has ${values.length} numbers, not ${wanted}`);
  }
  const at = findNonFinite(values);
  if (at >= 0) {
    refuse(`${name} has ${values[at]} at vertex ${firstVertex + Math.floor(at / width)}`);
  }
}

/** The position of the first NaN or infinity, or -1. Only those are not 0 when multiplied by 0. */
export function findNonFinite(values: Float32Array): number {
  for (let i = 0; i < values.length; i++) if (values[i] * 0 !== 0) return i;
  return -1;
}

export function checkIndexType(indices: Indices, refuse: Refuse): void {
  if (indices instanceof Uint16Array || indices instanceof Uint32Array) return;
  refuse("indices must be a Uint16Array or a Uint32Array");
}

export function checkUvList(uvs: readonly unknown[], refuse: Refuse): void {
  if (!Array.isArray(uvs) || typeof uvs[0] === "number") {
    refuse("uvs is a list of UV sets; write uvs: [array]");
  }
  if (uvs.length > MAX_UV_SETS) {
    refuse(`it has ${uvs.length} UV sets, and the limit is ${MAX_UV_SETS}`);
  }
}

/** Checks that each range is whole primitives of vertices that exist, and finds its box. */
export function measureSubmeshes(
  ranges: readonly Submesh[],
  { positions, indices, topology }: {
    positions: Float32Array;
    indices: Indices;
    topology: MeshTopology;
  },
  refuse: Refuse,
): MeasuredSubmesh[] {
  return ranges.map(({ start, count }) => {
    if (!Number.isInteger(start) || start < 0 || start + count > indices.length) {
      refuse(`a submesh takes ${count} indices from ${start}, of ${indices.length}`);
    }
    if (!(count >= 0) || count % INDICES_PER_PRIMITIVE[topology] !== 0) {
      refuse(`${count} indices do not make whole ${topology}`);
    }
    const used = count === indices.length ? indices : indices.subarray(start, start + count);
    const vertexCount = positions.length / 3;
    // A typical surface indexes each vertex about six times, so it is quicker to drop the repeats.
    const vertices = count > vertexCount ? distinct(used, vertexCount) : undefined;
    if (!vertices) checkIndices(used, start, vertexCount, refuse);
    return { start, count, bounds: boundsOf(positions, vertices ?? used) };
  });
}

/** Checks indices, which messages number from `firstIndex`. */
export function checkIndices(
  indices: Indices,
  firstIndex: number,
  vertexCount: number,
  refuse: Refuse,
): void {
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] < vertexCount) continue;
    refuse(`index ${firstIndex + i} is ${indices[i]}, but there are only ${vertexCount} vertices`);
  }
}

/** The box around the vertices that `indices` names, or around all of them. */
export function boundsOf(positions: Float32Array, indices?: Indices): Bounds {
  const count = indices ? indices.length : positions.length / 3;
  if (count === 0) return NO_BOUNDS;
  // Six variables, because this runs every frame for a mesh that deforms.
  let minX = Infinity;
  let minY = Infinity;
  let minZ = Infinity;
  let maxX = -Infinity;
  let maxY = -Infinity;
  let maxZ = -Infinity;
  for (let i = 0; i < count; i++) {
    const at = (indices ? indices[i] : i) * 3;
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    if (x < minX) minX = x;
    if (y < minY) minY = y;
    if (z < minZ) minZ = z;
    if (x > maxX) maxX = x;
    if (y > maxY) maxY = y;
    if (z > maxZ) maxZ = z;
  }
  return { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] };
}

/** The box around the submeshes that draw something. */
export function boundsOfAll(submeshes: readonly MeasuredSubmesh[]): Bounds {
  let all: Bounds | undefined;
  for (const { count, bounds } of submeshes) {
    if (count > 0) all = unionBounds(all, bounds);
  }
  return all ?? NO_BOUNDS;
}

/** Whether there is one submesh, and it uses every vertex. */
export function drawsEveryVertex(
  submeshes: readonly Submesh[],
  indices: Indices,
  vertexCount: number,
): boolean {
  if (submeshes.length !== 1) return false;
  const [{ start, count }] = submeshes;
  return distinct(indices.subarray(start, start + count), vertexCount)?.length === vertexCount;
}

/** Small meshes share this, since making an array costs more than checking one of them. */
const sharedList = new Uint32Array(4096);

/** The vertices that are named, in a list that the next call may reuse; none if one is too high. */
function distinct(indices: Indices, vertexCount: number): Indices | undefined {
  const list = vertexCount <= sharedList.length
    ? sharedList.fill(0, 0, vertexCount)
    : new Uint32Array(vertexCount);
  for (let i = 0; i < indices.length; i++) {
    const vertex = indices[i];
    if (vertex >= vertexCount) return undefined;
    list[vertex] = 1;
  }
  let count = 0;
  for (let vertex = 0; vertex < vertexCount; vertex++) if (list[vertex]) list[count++] = vertex;
  return list.subarray(0, count);
}

/** Zeroed indices of the smallest type that can name every vertex. */
export function allocateIndices(length: number, vertexCount: number): Indices {
  return vertexCount <= 0xffff ? new Uint16Array(length) : new Uint32Array(length);
}

/** The indices of a mesh that uses its vertices in order. */
export function sequence(count: number): Indices {
  const indices = allocateIndices(count, count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}
