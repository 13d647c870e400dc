/** Works out what an update does to a part of a mesh. Everything is checked before anything is written. */

import { type Bounds, unionBounds } from "./bounds.ts";
import {
  boundsOf,
  checkAttribute,
  checkIndexType,
  checkIndices,
  type Indices,
  type MeasuredSubmesh,
  type Refuse,
} from "./geometry.ts";
import {
  type Attribute,
  type Geometry,
  givenAttributes,
  label,
  type MeshEdit,
  type MeshRules,
  type MeshUpdate,
  type Outcome,
  widthOf,
} from "./mesh_update.ts";
import { isViewOf, writable } from "./private_copies.ts";

/** Where the arrays of a {@link MeshUpdate} go, when they are only a part of the mesh's. */
export interface MeshRange {
  /** The vertex at which the attributes start. */
  readonly firstVertex?: number;
  /** The position at which the indices start. */
  readonly firstIndex?: number;
}

/** Overwrites runs of vertices and indices. Boxes only grow, since the rest is not looked at. */
export function overwriteRange(
  old: Geometry,
  update: MeshUpdate,
  range: MeshRange,
  rules: MeshRules,
): Outcome {
  const given = givenAttributes(old, update, rules.refuse);
  const edits = checkRange(old, given, update, range, rules);
  const { firstVertex = 0, firstIndex = 0 } = range;

  const attributes = new Map(old.attributes);
  for (const [name, values] of given) {
    const at = firstVertex * widthOf(name, rules);
    attributes.set(name, overwrite(attributes.get(name)!, values, at));
  }
  const positions = attributes.get("positions")!;
  let { indices, inOrder, submeshes, drawsAll } = old;
  if (update.positions?.length) {
    // Read back from the mesh, as the given array may be a view of what was just overwritten.
    const moved = positions.subarray(firstVertex * 3, firstVertex * 3 + update.positions.length);
    const box = boundsOf(moved);
    submeshes = submeshes.map((submesh) => grown(submesh, box));
  }

  if (update.indices?.length) {
    const end = firstIndex + update.indices.length;
    if (indices instanceof Uint16Array && update.indices.some((index) => index > 0xffff)) {
      indices = new Uint32Array(indices);
      edits.push({ array: "indices", start: 0, end: indices.length });
    } else {
      edits.push({ array: "indices", start: firstIndex, end });
    }
    indices = overwrite(indices, update.indices, firstIndex);
    inOrder = false;
    drawsAll = undefined;
    submeshes = submeshes.map((submesh) => {
      const from = Math.max(firstIndex, submesh.start);
      const to = Math.min(end, submesh.start + submesh.count);
      return from < to ? grown(submesh, boundsOf(positions, indices.subarray(from, to))) : submesh;
    });
  }
  return { geometry: { attributes, indices, inOrder, submeshes, drawsAll }, edits };
}

/** Checks the whole of an update by range, and gives the edits to its attributes. */
function checkRange(
  old: Geometry,
  given: ReadonlyMap<Attribute, Float32Array>,
  { indices, submeshes }: MeshUpdate,
  { firstVertex, firstIndex }: MeshRange,
  rules: MeshRules,
): MeshEdit[] {
  const { refuse } = rules;
  const vertexCount = old.attributes.get("positions")!.length / 3;
  if (submeshes !== undefined) {
    refuse("submeshes have no range; update them in a call of their own");
  }
  const edits: MeshEdit[] = [];
  for (const [name, values] of given) {
    const width = widthOf(name, rules);
    const count = Math.floor(values.length / width);
    const start = checkRun("firstVertex", firstVertex, count, vertexCount, refuse);
    checkAttribute(label(name), values, [width], { count, firstVertex }, refuse);
    if (count > 0) edits.push({ array: name, start, end: start + count });
  }
  if (indices !== undefined) {
    checkIndexType(indices, refuse);
    const start = checkRun("firstIndex", firstIndex, indices.length, old.indices.length, refuse);
    checkIndices(indices, start, vertexCount, refuse);
  }
  return edits;
}

function checkRun(
  option: keyof MeshRange,
  first: number | undefined,
  count: number,
  total: number,
  refuse: Refuse,
): number {
  if (first === undefined || !Number.isInteger(first) || first < 0) {
    refuse(`${option} is ${first}; give a whole number of at least 0`);
  }
  if (first + count > total) {
    const things = option === "firstVertex" ? "vertices" : "indices";
    refuse(
      `${count} ${things} from ${first} go past the ${total} that it has; ` +
        "to change the count, update whole arrays",
    );
  }
  return first;
}

function overwrite<T extends Float32Array | Indices>(
  array: T,
  values: Float32Array | Indices,
  at: number,
): T {
  // A part of the array itself has been changed in place already.
  if (values.length === 0 || isViewOf(values, array, at * array.BYTES_PER_ELEMENT)) return array;
  const target = writable(array);
  target.set(values, at);
  return target;
}

function grown(submesh: MeasuredSubmesh, box: Bounds): MeasuredSubmesh {
  return submesh.count > 0 ? { ...submesh, bounds: unionBounds(submesh.bounds, box) } : submesh;
}
