import type { Bounds } from "./bounds.ts";
import { EditLog } from "./edits.ts";
import { requireKnown, SceneError } from "./error.ts";
import {
  boundsOfAll,
  checkAttribute,
  checkIndexType,
  checkUvList,
  INDICES_PER_PRIMITIVE,
  measureSubmeshes,
  type MeshTopology,
  type Refuse,
  sequence,
  type Submesh,
} from "./geometry.ts";
import { type MeshRange, overwriteRange } from "./mesh_range_update.ts";
import {
  attributesOf,
  type Geometry,
  type MeshEdit,
  type MeshUpdate,
  replaceArrays,
  UV_SETS,
} from "./mesh_update.ts";
import { isOptions, warnOfUnknown } from "./options.ts";
import { markShared } from "./private_copies.ts";

export { MAX_UV_SETS, type MeshTopology, type Submesh } from "./geometry.ts";
export type { MeshRange } from "./mesh_range_update.ts";
export type { MeshArray, MeshEdit, MeshUpdate } from "./mesh_update.ts";

/** The data of a {@link Mesh}. Arrays are kept, not copied: after changing one, call `update`. */
export interface MeshOptions {
  /** Shown in errors and GPU debuggers. */
  readonly name?: string;
  /** Three numbers a vertex, in metres. Front faces wind counter-clockwise. */
  readonly positions: Float32Array;
  /** Three numbers a vertex. Without them, faces are shaded flat. */
  readonly normals?: Float32Array;
  /** Four numbers a vertex, as in glTF. Without them, normal maps follow the UVs. */
  readonly tangents?: Float32Array;
  /** Linear RGB or RGBA for each vertex. */
  readonly colors?: Float32Array;
  /** Up to four UV sets of two numbers a vertex, with the origin at the top left. */
  readonly uvs?: readonly Float32Array[];
  /** By default the vertices are used in order. */
  readonly indices?: Uint16Array | Uint32Array;
  /** `"triangles"` by default. */
  readonly topology?: MeshTopology;
  /** By default one submesh has every index. */
  readonly submeshes?: readonly Submesh[];
}

const UPDATE_OPTIONS = [
  "positions",
  "normals",
  "tangents",
  "colors",
  "uvs",
  "indices",
  "submeshes",
];
const OPTIONS = ["name", "topology", ...UPDATE_OPTIONS];
/** A mesh can serve as the options of another. */
const DERIVED_MEMBERS = ["vertexCount", "bounds"];
const EMPTY_LATER = "start with one primitive, and empty it with update()";

export const meshEdits = new EditLog<Mesh, MeshEdit>();

/** Those with a skin or morph targets, which hold data for each vertex that no update can give. */
export const deformableMeshes: WeakSet<Mesh> = new WeakSet();

const meshesWithAlpha = new WeakSet<Mesh>();

/** How many numbers each vertex's colour has, also while the mesh has no vertices. */
export function colorWidth(mesh: Mesh): 3 | 4 {
  return meshesWithAlpha.has(mesh) ? 4 : 3;
}

/** Geometry. It holds no GPU object: a renderer uploads it on first use, and then what changes. */
export class Mesh {
  /** Shown in errors and GPU debuggers. */
  readonly name: string;
  /** How many vertices each attribute describes. */
  readonly vertexCount: number;
  /** Three numbers a vertex. */
  readonly positions: Float32Array;
  /** Three numbers a vertex. */
  readonly normals: Float32Array | undefined;
  /** Four numbers a vertex. */
  readonly tangents: Float32Array | undefined;
  /** Three or four numbers a vertex. */
  readonly colors: Float32Array | undefined;
  /** Two numbers a vertex in each set. */
  readonly uvs: readonly Float32Array[];
  /** The vertices of each primitive. */
  readonly indices: Uint16Array | Uint32Array;
  /** How the indices are grouped. */
  readonly topology: MeshTopology;
  /** The ranges that take one material each, with their boxes in the mesh's own space. */
  readonly submeshes: readonly (Submesh & { readonly bounds: Bounds })[];
  /** The box around all submeshes, in the mesh's own space. */
  readonly bounds: Bounds;

  /** Whether it was never given indices. */
  readonly #madeInOrder: boolean;
  /** What the latest update left. A mesh that is never updated has none. */
  #updated: Geometry | undefined;

  /** Checks the data, and throws a {@link SceneError} that names what is wrong. */
  constructor(options: MeshOptions) {
    warnOfUnknown("a mesh", options, OPTIONS, DERIVED_MEMBERS);
    this.name = options.name ?? "mesh";
    this.positions = options.positions;
    this.normals = options.normals;
    this.tangents = options.tangents;
    this.colors = options.colors;
    this.uvs = [...options.uvs ?? []];
    this.topology = options.topology ?? "triangles";
    this.vertexCount = Math.floor(this.positions?.length / 3);
    const refuse = this.#refusal("create");
    this.#checkAttributes(refuse);
    this.#madeInOrder = !options.indices;
    this.indices = options.indices ?? sequence(this.vertexCount);
    checkIndexType(this.indices, refuse);
    if (!Object.hasOwn(INDICES_PER_PRIMITIVE, this.topology)) {
      refuse(`its topology is "${this.topology}", not triangles, lines or points`);
    }
    const ranges = options.submeshes ?? [{ start: 0, count: this.indices.length }];
    if (ranges.length === 0) refuse("its list of submeshes is empty");
    if (ranges.some(({ count }) => count === 0)) {
      refuse(`0 indices do not make whole ${this.topology}; ${EMPTY_LATER}`);
    }
    this.submeshes = measureSubmeshes(ranges, this, refuse);
    this.bounds = boundsOfAll(this.submeshes);
    if (this.colors?.length === this.vertexCount * 4) meshesWithAlpha.add(this);
    for (const array of [this.positions, this.normals, this.tangents, this.colors, this.indices]) {
      if (array) markShared(array);
    }
    this.uvs.forEach(markShared);
  }

  /**
   * Changes the geometry for every object that shows it. Only what is given is uploaded. A refused
   * update throws a {@link SceneError} and changes nothing.
   *
   * Without a range, each array replaces the mesh's own and is kept, not copied. It may be the same
   * array, changed in place. Counts may grow, or shrink as far as zero; a new number of vertices
   * needs every attribute.
   *
   * With a range, each array overwrites a part of the mesh's own, and the boxes grow to fit. The
   * arrays that the mesh was given are never written to: it takes a copy the first time.
   *
   * ```ts
   * import { planeMesh } from "@gantry/gantry/scene";
   *
   * const mesh = planeMesh();
   * mesh.positions[2] = 0.25;
   * mesh.update({ positions: mesh.positions });
   * mesh.update({ positions: Float32Array.of(1, -1, 0) }, { firstVertex: 3 });
   * ```
   */
  update(data: MeshUpdate, range?: MeshRange): void {
    const refuse = this.#refusal("update");
    if (!isOptions(data)) refuse("name its arrays, as in update({ positions })");
    requireKnown("a mesh's update", data, UPDATE_OPTIONS);
    if (range !== undefined) {
      if (!isOptions(range)) refuse("write its range as { firstVertex } or { firstIndex }");
      requireKnown("a mesh's range", range, ["firstVertex", "firstIndex"]);
    }
    const isResized = !range && data.positions && data.positions.length !== this.positions.length;
    if (isResized && deformableMeshes.has(this)) {
      refuse(`it has a skin or morph targets, so it must keep its ${this.vertexCount} vertices`);
    }
    const { indices, submeshes, topology } = this;
    const old = this.#updated ??
      { attributes: attributesOf(this), indices, inOrder: this.#madeInOrder, submeshes };
    const rules = { topology, colorWidth: colorWidth(this), refuse };
    const { geometry, edits } = range
      ? overwriteRange(old, data, range, rules)
      : replaceArrays(old, data, rules);
    this.#adopt(geometry);
    for (const edit of edits) meshEdits.record(this, edit);
  }

  #adopt(geometry: Geometry): void {
    const { attributes, indices, submeshes } = geometry;
    const positions = attributes.get("positions")!;
    this.#updated = geometry;
    // The members are read-only to everyone else.
    Object.assign<Mesh, Partial<Mesh>>(this, {
      vertexCount: positions.length / 3,
      positions,
      normals: attributes.get("normals"),
      tangents: attributes.get("tangents"),
      colors: attributes.get("colors"),
      uvs: this.uvs.map((_, set) => attributes.get(UV_SETS[set])!),
      indices,
      submeshes,
      bounds: submeshes === this.submeshes ? this.bounds : boundsOfAll(submeshes),
    });
  }

  #checkAttributes(refuse: Refuse): void {
    const check = (name: string, values: Float32Array, widths: number[]): void =>
      checkAttribute(name, values, widths, { count: this.vertexCount }, refuse);
    check("positions", this.positions, [3]);
    if (this.vertexCount === 0) refuse(`it has no vertices; ${EMPTY_LATER}`);
    if (this.normals) check("normals", this.normals, [3]);
    if (this.tangents) check("tangents", this.tangents, [4]);
    if (this.colors) check("colors", this.colors, [3, 4]);
    checkUvList(this.uvs, refuse);
    this.uvs.forEach((set, index) => check(`uvs[${index}]`, set, [2]));
  }

  #refusal(verb: "create" | "update"): Refuse {
    return (cause) => {
      throw new SceneError("invalid-mesh", `Cannot ${verb} mesh "${this.name}": ${cause}`);
    };
  }
}
