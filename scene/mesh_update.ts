/** Works out what an update does to a mesh. Everything is checked before anything is written. */

import {
  boundsOf,
  checkAttribute,
  checkFloats,
  checkIndexType,
  checkUvList,
  drawsEveryVertex,
  type Indices,
  type MeasuredSubmesh,
  measureSubmeshes,
  type MeshTopology,
  type Refuse,
  sequence,
  type Submesh,
} from "./geometry.ts";
import { markShared } from "./private_copies.ts";

/** New data for a mesh. What is left out stays as it is. */
export interface MeshUpdate {
  /** Three numbers a vertex. */
  readonly positions?: Float32Array;
  /** Three numbers a vertex. */
  readonly normals?: Float32Array;
  /** Four numbers a vertex. */
  readonly tangents?: Float32Array;
  /** As many numbers a vertex as the mesh was made with. */
  readonly colors?: Float32Array;
  /** The UV sets in order, with `undefined` for one that stays. */
  readonly uvs?: readonly (Float32Array | undefined)[];
  /** Of either type, whichever the mesh had. */
  readonly indices?: Uint16Array | Uint32Array;
  /** As many as the mesh was made with. Any of them may be empty. */
  readonly submeshes?: readonly Submesh[];
}

export type MeshArray =
  | "positions"
  | "colors"
  | "normals"
  | "tangents"
  | "uv0"
  | "uv1"
  | "uv2"
  | "uv3"
  | "indices";

/**
 * A run of vertices, indices or submeshes that was written. A run may be empty, where an array only
 * got shorter, and a later edit may leave it past the array's end. Submeshes are reported when their
 * ranges change; their boxes may change with any edit to positions or indices.
 */
export interface MeshEdit {
  readonly array: MeshArray | "submeshes";
  readonly start: number;
  readonly end: number;
}

export type Attribute = Exclude<MeshArray, "indices">;

/** All that an update can change. */
export interface Geometry {
  readonly attributes: ReadonlyMap<Attribute, Float32Array>;
  readonly indices: Indices;
  /** Whether the mesh was never given indices. */
  readonly inOrder: boolean;
  readonly submeshes: readonly MeasuredSubmesh[];
  /** Whether a lone submesh draws every vertex, once that has been worked out. */
  readonly drawsAll?: boolean;
}

/** What no update changes, and how to refuse one. */
export interface MeshRules {
  readonly topology: MeshTopology;
  readonly colorWidth: 3 | 4;
  readonly refuse: Refuse;
}

export interface Outcome {
  readonly geometry: Geometry;
  readonly edits: readonly MeshEdit[];
}

export const UV_SETS = ["uv0", "uv1", "uv2", "uv3"] as const;

/** The attributes that are present, by name. */
export function attributesOf(data: MeshUpdate): Map<Attribute, Float32Array> {
  const attributes = new Map<Attribute, Float32Array>();
  for (const name of ["positions", "normals", "tangents", "colors"] as const) {
    if (data[name]) attributes.set(name, data[name]);
  }
  data.uvs?.forEach((set, index) => {
    if (set) attributes.set(UV_SETS[index], set);
  });
  return attributes;
}

/** Replaces whole arrays, which may have other lengths than before. */
export function replaceArrays(old: Geometry, update: MeshUpdate, rules: MeshRules): Outcome {
  const { topology, refuse } = rules;
  const given = givenAttributes(old, update, refuse);
  const attributes = new Map([...old.attributes, ...given]);
  const positions = attributes.get("positions")!;
  const count = Math.floor(positions.length / 3);
  const resized = positions.length !== old.attributes.get("positions")!.length;
  const edits: MeshEdit[] = [];
  for (const [name, values] of attributes) {
    if (given.has(name)) {
      checkAttribute(label(name), values, [widthOf(name, rules)], { count }, refuse);
      edits.push({ array: name, start: 0, end: count });
    } else if (resized) {
      refuse(`it would have ${count} vertices, so give ${label(name)} for as many`);
    }
  }

  let { indices, submeshes } = old;
  if (update.indices !== undefined) {
    checkIndexType(update.indices, refuse);
    indices = update.indices;
    edits.push({ array: "indices", start: 0, end: indices.length });
  } else if (old.inOrder && resized) {
    indices = sequence(count);
    const sameType = indices.constructor === old.indices.constructor;
    const start = sameType ? Math.min(old.indices.length, count) : 0;
    edits.push({ array: "indices", start, end: count });
  }

  const rearranged = resized || update.indices !== undefined || update.submeshes !== undefined;
  let drawsAll = rearranged ? undefined : old.drawsAll;
  if (update.positions && !rearranged) drawsAll ??= drawsEveryVertex(submeshes, indices, count);
  if (update.positions && drawsAll) {
    // The usual deforming surface. It has about six indices for each vertex, so they are not walked.
    submeshes = [{ ...submeshes[0], bounds: boundsOf(positions) }];
  } else if (update.positions || rearranged) {
    const ranges = nextRanges(old, update, indices.length, refuse);
    submeshes = measureSubmeshes(ranges, { positions, indices, topology }, refuse);
    const moved = submeshes.some(({ start, count }, index) =>
      start !== old.submeshes[index].start || count !== old.submeshes[index].count
    );
    if (moved) edits.push({ array: "submeshes", start: 0, end: submeshes.length });
  }

  for (const [name, values] of given) {
    if (values !== old.attributes.get(name)) markShared(values);
  }
  if (indices !== old.indices) markShared(indices);
  const inOrder = old.inOrder && !update.indices;
  return { geometry: { attributes, indices, inOrder, submeshes, drawsAll }, edits };
}

/** A lone submesh that had every index goes on having them all. */
function nextRanges(
  old: Geometry,
  { submeshes }: MeshUpdate,
  indexCount: number,
  refuse: Refuse,
): readonly Submesh[] {
  const { length } = old.submeshes;
  if (submeshes === undefined) {
    const hadAll = length === 1 && old.submeshes[0].count === old.indices.length;
    return hadAll ? [{ start: 0, count: indexCount }] : old.submeshes;
  }
  if (submeshes?.length !== length) {
    refuse(`the number of submeshes is fixed, so give a list of ${length}; some may be empty`);
  }
  return submeshes;
}

/** The attributes that an update gives, each checked to be one that the mesh has. */
export function givenAttributes(
  old: Geometry,
  update: MeshUpdate,
  refuse: Refuse,
): Map<Attribute, Float32Array> {
  if (update.uvs !== undefined) checkUvList(update.uvs, refuse);
  const given = attributesOf(update);
  for (const [name, values] of given) {
    if (!old.attributes.has(name)) {
      refuse(`it was made without ${label(name)}; give them to the constructor`);
    }
    checkFloats(label(name), values, refuse);
  }
  return given;
}

export function widthOf(name: Attribute, { colorWidth }: MeshRules): number {
  if (name === "positions" || name === "normals") return 3;
  if (name === "tangents") return 4;
  return name === "colors" ? colorWidth : 2;
}

/** An attribute as the user writes it. */
export function label(name: Attribute): string {
  return name.replace(/^uv(\d)$/, "uvs[$1]");
}
