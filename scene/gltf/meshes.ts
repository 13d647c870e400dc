import { deform, type Deformer, deformers, type MorphTarget } from "../animation/deformer.ts";
import { mirroredJoints, windTriangles } from "../animation/winding.ts";
import { findNonFinite, MAX_UV_SETS } from "../geometry.ts";
import { deformableMeshes, Mesh } from "../mesh.ts";
import { type Affine, IDENTITY, type Matrix, matrixAffine, multiplyAffines } from "../transform.ts";
import { MODES } from "./indices.ts";
import type { Job } from "./job.ts";
import type { Primitive } from "./library.ts";
import { invalid } from "./messages.ts";
import { readInfluences, readTargets, type Skeleton } from "./pose.ts";
import { countUnusable, fillNormals, fromByteRange, recentred } from "./repair_vertices.ts";
import { Vertices } from "./vertices.ts";

/** Exporters leave a few tangents at zero, where UVs are pinched. This share of them is accepted. */
const MAX_UNUSABLE_TANGENTS = 0.05;

/** How one node deforms a primitive while no clip plays. */
export interface DefaultPose {
  readonly weights: readonly number[];
  readonly skeleton?: Skeleton;
}

/** Makes one `Mesh` for each distinct geometry and pose, however many primitives show it. */
export class MeshLibrary {
  readonly #meshes = new Map<string, Mesh | undefined>();
  readonly #ids = new Map<unknown, number>();
  readonly #reserved = new Set<string>();
  readonly #weightings = new Map<readonly number[], number>();
  readonly #geometries = new Map<Primitive, number>();
  readonly #targets = new Map<number, readonly MorphTarget[]>();
  readonly #origins = new Map<Mesh, Affine>();

  constructor(readonly job: Job) {}

  /** Counts what `get` will take. Meshes can share accessors and still each need a copy. */
  reserve(primitive: Primitive, pose: DefaultPose): void {
    const key = this.#key(primitive, pose);
    if (this.#reserved.has(key)) return;
    this.#reserved.add(key);
    const stored = primitive.getAttribute("POSITION")?.getCount() ?? 0;
    const indices = MODES[primitive.getMode()].length(primitive.getIndices()?.getCount() ?? stored);
    const copies = 1 + primitive.listTargets().filter((_, at) => pose.weights[at]).length;
    const words = indices + Math.min(stored, indices) * 3 * copies;
    this.job.reserve("geometry", words * 4);
  }

  /** Undefined for a primitive that draws nothing. */
  get(primitive: Primitive, pose: DefaultPose, name: string, label: string): Mesh | undefined {
    const key = this.#key(primitive, pose);
    if (!this.#meshes.has(key)) {
      this.#meshes.set(key, this.#build(new Vertices(primitive, label), pose, name));
    }
    return this.#meshes.get(key);
  }

  /** The matrix that puts a mesh where `placed` puts the vertices as the file has them. */
  matrixOf(mesh: Mesh, placed: Matrix): Matrix {
    const origin = this.#origins.get(mesh);
    return origin ? multiplyAffines(matrixAffine(placed), origin) : placed;
  }

  #key(primitive: Primitive, { weights, skeleton }: DefaultPose): string {
    if (!this.#weightings.has(weights)) {
      this.#weightings.set(weights, this.#id(weights.some(Boolean) ? weights.join() : ""));
    }
    return `${this.#geometry(primitive)} ${this.#id(skeleton)} ${this.#weightings.get(weights)}`;
  }

  #id(thing: unknown): number {
    if (!this.#ids.has(thing)) this.#ids.set(thing, this.#ids.size);
    return this.#ids.get(thing)!;
  }

  /** The same number for primitives that differ only in their material. */
  #geometry(primitive: Primitive): number {
    let key = this.#geometries.get(primitive);
    if (key !== undefined) return key;
    const attributes = [primitive, ...primitive.listTargets()].map((owner) =>
      owner.listSemantics().sort().map((name) => `${name}=${this.#id(owner.getAttribute(name))}`)
    );
    key = this.#id(
      [primitive.getMode(), this.#id(primitive.getIndices()), ...attributes].join(";"),
    );
    this.#geometries.set(primitive, key);
    return key;
  }

  #build(vertices: Vertices, { weights, skeleton }: DefaultPose, name: string): Mesh | undefined {
    const { indices, label, primitive } = vertices;
    if (indices.length === 0) return undefined;
    const positions = vertices.read("POSITION", [3])!;
    const bad = findNonFinite(positions);
    if (bad >= 0) {
      const vertex = vertices.storedNumber(Math.floor(bad / 3));
      invalid(`the position of vertex ${vertex} of ${label} is ${positions[bad]}`);
    }
    const normals = this.#normals(vertices, positions);
    const tangents = normals && this.#tangents(vertices);
    // Joints move vertices about the origin that the file gave them.
    const moved = skeleton ? undefined : recentred(positions);
    const { topology } = MODES[primitive.getMode()];
    const mirrored = skeleton && topology === "triangles" ? mirroredJoints(skeleton.palette) : [];
    const deformer: Deformer = {
      rest: { positions: moved?.positions ?? positions, normals, tangents },
      indices,
      isMirroredByDefault: mirrored.length > 0,
      targets: this.#targetsOf(vertices),
      skinning: skeleton &&
        { skin: skeleton.skin, influences: readInfluences(vertices, skeleton.skin) },
    };
    const surface = deform(deformer, weights, skeleton?.palette);

    const sets = Array.from(
      { length: MAX_UV_SETS },
      (_, set) => this.#numbers(vertices, `TEXCOORD_${set}`, [2]),
    );
    const uvs = sets.slice(0, sets.findLastIndex(Boolean) + 1)
      .map((set) => set ?? new Float32Array(vertices.count * 2));
    const colors = this.#colors(vertices);
    const wound = windTriangles(deformer, mirrored);
    const mesh = new Mesh({ name, ...surface, colors, uvs, indices: wound, topology });
    if (skeleton || deformer.targets.length > 0) {
      deformers.set(mesh, deformer);
      deformableMeshes.add(mesh);
    }
    if (moved) this.#origins.set(mesh, { ...IDENTITY, position: moved.origin });
    return mesh;
  }

  #targetsOf(vertices: Vertices): readonly MorphTarget[] {
    const key = this.#geometry(vertices.primitive);
    if (!this.#targets.has(key)) this.#targets.set(key, readTargets(vertices, this.job));
    return this.#targets.get(key)!;
  }

  /** Normals, with any gaps filled. Without any, the renderer shades each face flat. */
  #normals(vertices: Vertices, positions: Float32Array): Float32Array | undefined {
    const { indices, label, primitive } = vertices;
    const given = vertices.read("NORMAL", [3]);
    const unusable = given ? countUnusable(given, 3) : 0;
    if (unusable === 0) return given;
    if (unusable === vertices.count || MODES[primitive.getMode()].topology !== "triangles") {
      this.job.warn(`NORMAL of ${label} is not finite or is all zero, and is ignored`);
      return undefined;
    }
    const { normals, count } = fillNormals(given!, positions, indices);
    const fault = `is zero or not finite at ${count} vertices, which take their faces' normals`;
    if (count > 0) this.job.warn(`NORMAL of ${label} ${fault}`);
    return normals;
  }

  /** Tangents, unless so many are unusable that those which the renderer derives are better. */
  #tangents(vertices: Vertices): Float32Array | undefined {
    const given = vertices.read("TANGENT", [4]);
    if (!given) return undefined;
    const isSound = findNonFinite(given) < 0 &&
      countUnusable(given, 4) <= vertices.count * MAX_UNUSABLE_TANGENTS;
    if (!isSound) {
      this.job.warn(`TANGENT of ${vertices.label} is not finite or is zero, and is ignored`);
      return undefined;
    }
    const lacksSign = (value: number, at: number): boolean => at % 4 === 3 && value === 0;
    if (!given.some(lacksSign)) return given;
    this.job.warn(`TANGENT of ${vertices.label} has a w of 0, taken as 1`);
    return given.map((value, at) => lacksSign(value, at) ? 1 : value);
  }

  #colors(vertices: Vertices): Float32Array | undefined {
    const given = this.#numbers(vertices, "COLOR_0", [3, 4]);
    const scaled = given && fromByteRange(given, given.length / vertices.count);
    if (scaled) this.job.warn(`COLOR_0 of ${vertices.label} runs to 255, which is taken as 1`);
    return scaled ?? given;
  }

  #numbers(vertices: Vertices, semantic: string, widths: number[]): Float32Array | undefined {
    const values = vertices.read(semantic, widths);
    if (!values || findNonFinite(values) < 0) return values;
    this.job.warn(`${semantic} of ${vertices.label} has NaN or infinite values, taken as 0`);
    return values.map((value) => Number.isFinite(value) ? value : 0);
  }
}
