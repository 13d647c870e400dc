import { type Bounds, unionBounds } from "./bounds.ts";
import { SceneError } from "./error.ts";

/** How a submesh's indices are grouped. */
export type MeshTopology = "triangles" | "lines" | "points";

/** A range of a mesh's indices that is drawn with one material. */
export interface Submesh {
  /** The position of its first index. */
  readonly start: number;
  /** How many indices it has. */
  readonly count: number;
}

/** The data of a {@link Mesh}. Arrays are kept, not copied: do not change them afterwards. */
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

export const MAX_UV_SETS = 4;
const INDICES_PER_PRIMITIVE: Record<MeshTopology, number> = { triangles: 3, lines: 2, points: 1 };

/** Immutable geometry. It holds no GPU object: a renderer uploads it when it is first used. */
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

  /** Checks the data, and throws a {@link SceneError} that names what is wrong. */
  constructor(options: MeshOptions) {
    this.name = options.name ?? "mesh";
    this.positions = options.positions;
    this.normals = options.normals;
    this.tangents = options.tangents;
    this.colors = options.colors;
    this.uvs = [...options.uvs ?? []];
    this.topology = options.topology ?? "triangles";
    this.vertexCount = Math.floor(this.positions?.length / 3);
    this.#checkAttributes();
    this.indices = options.indices ?? sequence(this.vertexCount);
    if (!(this.indices instanceof Uint16Array || this.indices instanceof Uint32Array)) {
      this.#refuse("indices must be a Uint16Array or a Uint32Array");
    }
    const ranges = options.submeshes ?? [{ start: 0, count: this.indices.length }];
    if (ranges.length === 0) this.#refuse("its list of submeshes is empty");
    this.submeshes = ranges.map(({ start, count }) => {
      this.#checkRange(start, count);
      return { start, count, bounds: this.#measure(start, count) };
    });
    this.bounds = this.submeshes.map(({ bounds }) => bounds).reduce(unionBounds);
  }

  #checkAttributes(): void {
    this.#checkAttribute("positions", this.positions, [3]);
    if (this.vertexCount === 0) this.#refuse("it has no vertices");
    if (this.normals) this.#checkAttribute("normals", this.normals, [3]);
    if (this.tangents) this.#checkAttribute("tangents", this.tangents, [4]);
    if (this.colors) this.#checkAttribute("colors", this.colors, [3, 4]);
    if (typeof this.uvs[0] === "number") {
      this.#refuse("uvs is a list of UV sets; write uvs: [array]");
    }
    if (this.uvs.length > MAX_UV_SETS) {
      this.#refuse(`it has ${this.uvs.length} UV sets, and the limit is ${MAX_UV_SETS}`);
    }
    this.uvs.forEach((set, index) => this.#checkAttribute(`uvs[${index}]`, set, [2]));
  }

  #checkAttribute(name: string, values: Float32Array, widths: number[]): void {
    if (!(values instanceof Float32Array)) this.#refuse(`${name} must be a Float32Array`);
    const width = values.length / this.vertexCount;
    if (values.length !== widths[0] * this.vertexCount && !widths.includes(width)) {
      const wanted = `${widths.join(" or ")} for each of ${this.vertexCount} vertices`;
      this.#refuse(`${name} has ${values.length} numbers, not ${wanted}`);
    }
    for (let i = 0; i < values.length; i++) {
      if (!Number.isFinite(values[i])) {
        this.#refuse(`${name} has ${values[i]} at vertex ${Math.floor(i / width)}`);
      }
    }
  }

  #checkRange(start: number, count: number): void {
    if (!Object.hasOwn(INDICES_PER_PRIMITIVE, this.topology)) {
      this.#refuse(`its topology is "${this.topology}", not triangles, lines or points`);
    }
    const group = INDICES_PER_PRIMITIVE[this.topology];
    if (!Number.isInteger(start) || start < 0 || start + count > this.indices.length) {
      this.#refuse(`a submesh takes ${count} indices from ${start}, of ${this.indices.length}`);
    }
    if (!(count > 0) || count % group !== 0) {
      this.#refuse(`${count} indices do not make whole ${this.topology}`);
    }
  }

  #measure(start: number, count: number): Bounds {
    const { indices, positions, vertexCount } = this;
    const min: [number, number, number] = [Infinity, Infinity, Infinity];
    const max: [number, number, number] = [-Infinity, -Infinity, -Infinity];
    for (let i = start; i < start + count; i++) {
      const vertex = indices[i];
      if (vertex >= vertexCount) {
        this.#refuse(`index ${i} is ${vertex}, but there are only ${vertexCount} vertices`);
      }
      for (let axis = 0; axis < 3; axis++) {
        const value = positions[vertex * 3 + axis];
        if (value < min[axis]) min[axis] = value;
        if (value > max[axis]) max[axis] = value;
      }
    }
    return { min, max };
  }

  #refuse(cause: string): never {
    throw new SceneError("invalid-mesh", `Cannot create mesh "${this.name}": ${cause}`);
  }
}

function sequence(count: number): Uint16Array | Uint32Array {
  const indices = count <= 0xffff ? new Uint16Array(count) : new Uint32Array(count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}
