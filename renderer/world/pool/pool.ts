import { editClock } from "../../../scene/edits.ts";
import { type Mesh, meshEdits } from "../../../scene/mesh.ts";
import type { LevelBuilder } from "../../detail/level_builder.ts";
import type { MeshLevels } from "../../detail/simplify.ts";
import { GrowingBuffer } from "../../gpu/growing_buffer.ts";
import { RowTable } from "../../gpu/row_table.ts";
import type { Scope } from "../../gpu/scope.ts";
import { Arena } from "./arena.ts";
import { kindOf, MAX_POOLED_VERTICES } from "./mesh_kind.ts";
import {
  describeShapes,
  type PooledMesh,
  wordsFor,
  wordsForLevels,
  writeEdits,
  writeLevels,
  writeMesh,
} from "./pooled_mesh.ts";
import { SHAPE } from "./structs.ts";

/** A world's meshes in one buffer, from which vertex shaders read. Different meshes then share a draw. */
export class Pool {
  readonly arena: Arena;
  readonly shapes: RowTable;
  /** They are large, so all views share them. Each view is drawn before the next is culled. */
  readonly builtIndices: Readonly<Record<"opaque" | "blended", GrowingBuffer>>;
  /** Whether this frame may draw coarser levels. */
  usesLevels = true;
  entries = 0;
  /** The triangles of all pooled entries in full detail: the most that a view can draw. */
  triangles = 0;
  /** The most triangles that one shape has had. */
  largestShape = 0;
  readonly #meshes = new Map<Mesh, PooledMesh>();
  /** For each shape, how many entries have it. */
  readonly #entryCounts: number[] = [];
  readonly #unwritten = new Set<PooledMesh>();
  readonly #arrivedLevels = new Map<PooledMesh, MeshLevels>();
  readonly #requested = new WeakSet<PooledMesh>();
  readonly #edited = new WeakSet<Mesh>();
  #editTime = editClock();

  constructor(private readonly scope: Scope, private readonly builder: LevelBuilder) {
    this.arena = new Arena(scope);
    this.shapes = new RowTable(scope, "pooled shapes", SHAPE);
    const indices = (): GrowingBuffer =>
      new GrowingBuffer(scope, "built indices", ["storage", "index"]);
    this.builtIndices = { opaque: indices(), blended: indices() };
  }

  get isEmpty(): boolean {
    return this.#meshes.size === 0;
  }

  /** Whether levels of detail have come that the GPU does not have. */
  get hasNewLevels(): boolean {
    return this.#arrivedLevels.size > 0;
  }

  /** Undefined if the pool has no room for the mesh. */
  acquire(mesh: Mesh): PooledMesh | undefined {
    const pooled = this.#meshes.get(mesh) ?? this.#admit(mesh);
    if (pooled) pooled.users++;
    return pooled;
  }

  release(pooled: PooledMesh): void {
    if (--pooled.users > 0) return;
    if (this.isCurrent(pooled)) this.#meshes.delete(pooled.mesh);
    this.#unwritten.delete(pooled);
    this.#dropLevels(pooled);
    this.arena.free(pooled.region);
    for (const shape of pooled.shapes) this.shapes.free(shape);
  }

  /** If not, its users must release it and acquire the mesh anew. */
  isCurrent(pooled: PooledMesh): boolean {
    return this.#meshes.get(pooled.mesh) === pooled;
  }

  /** Notes that an entry with this shape came or went. */
  countEntry(shape: number, change: 1 | -1): void {
    this.#entryCounts[shape] += change;
    this.entries += change;
    this.triangles += change * this.trianglesOf(shape);
  }

  trianglesOf(shape: number): number {
    return this.shapes.words.integers[shape * SHAPE.words + SHAPE.at.triangles];
  }

  requestLevels(pooled: PooledMesh): void {
    if (this.#requested.has(pooled) || this.#edited.has(pooled.mesh)) return;
    this.#requested.add(pooled);
    this.builder.request({
      mesh: pooled.mesh,
      isWanted: () => pooled.users > 0 && !this.#edited.has(pooled.mesh) && !this.scope.disposed,
      deliver: (levels) => this.#arrivedLevels.set(pooled, levels),
    });
  }

  /** Uploads edits. True if a mesh outgrew its room, and so is no longer current. */
  followEdits(): boolean {
    let outgrown = false;
    for (const mesh of meshEdits.editedAmong(this.#meshes, this.#editTime)) {
      const pooled = this.#meshes.get(mesh)!;
      // What changes once is likely to change again, sooner than its levels could be built.
      this.#edited.add(mesh);
      this.#dropLevels(pooled);
      if (mesh.vertexCount > pooled.vertexCapacity || mesh.indices.length > pooled.indexCapacity) {
        this.#meshes.delete(mesh);
        outgrown = true;
        continue;
      }
      if (!this.#unwritten.has(pooled)) {
        writeEdits(this.arena, pooled, meshEdits.since(mesh, this.#editTime));
      }
      this.#describe(pooled);
    }
    this.#editTime = editClock();
    return outgrown;
  }

  /** Sends the GPU what it lacks. */
  upload(): void {
    const { arena } = this;
    if (arena.isFragmented) this.#repack();
    for (const [pooled, levels] of this.#arrivedLevels) this.#placeLevels(pooled, levels);
    if (this.#unwritten.size + this.#arrivedLevels.size > 0) arena.reserve();
    for (const pooled of this.#unwritten) writeMesh(arena, pooled);
    for (const pooled of this.#arrivedLevels.keys()) if (pooled.detail) writeLevels(arena, pooled);
    arena.flush();
    this.#unwritten.clear();
    this.#arrivedLevels.clear();
    this.shapes.upload();
  }

  #admit(mesh: Mesh): PooledMesh | undefined {
    if (mesh.vertexCount > MAX_POOLED_VERTICES) return undefined;
    const kind = kindOf(mesh);
    // A mesh that has grown once gets room to grow again.
    const slack = this.#edited.has(mesh) ? 1.5 : 1;
    const vertexCapacity = Math.min(Math.ceil(slack * mesh.vertexCount), 2 ** kind.vertexBits);
    const indexCapacity = Math.ceil(slack * mesh.indices.length);
    const region = this.arena.allocate(wordsFor(kind, vertexCapacity, indexCapacity));
    if (!region) return undefined;
    const shapes = mesh.submeshes.map(() => this.shapes.allocate());
    for (const shape of shapes) this.#entryCounts[shape] = 0;
    const pooled: PooledMesh = {
      mesh,
      kind,
      vertexCapacity,
      indexCapacity,
      shapes,
      region,
      detail: undefined,
      users: 0,
    };
    this.#meshes.set(mesh, pooled);
    this.#unwritten.add(pooled);
    this.#describe(pooled);
    return pooled;
  }

  #describe(pooled: PooledMesh): void {
    const { shapes } = this;
    const counts = this.#entryCounts;
    for (const shape of pooled.shapes) this.triangles -= counts[shape] * this.trianglesOf(shape);
    describeShapes(pooled, shapes.words, (shape) => shapes.edit(shape));
    for (const shape of pooled.shapes) {
      this.triangles += counts[shape] * this.trianglesOf(shape);
      this.largestShape = Math.max(this.largestShape, this.trianglesOf(shape));
    }
  }

  /** Without room for its levels, a mesh stays in full detail. */
  #placeLevels(pooled: PooledMesh, levels: MeshLevels): void {
    if (pooled.detail) return;
    const region = this.arena.allocate(wordsForLevels(pooled, levels));
    pooled.detail = region && { levels, region };
    this.#describe(pooled);
  }

  #dropLevels(pooled: PooledMesh): void {
    if (pooled.detail) this.arena.free(pooled.detail.region);
    pooled.detail = undefined;
    this.#arrivedLevels.delete(pooled);
  }

  /** Lays everything out afresh. Shapes keep their ids, so no entry changes. */
  #repack(): void {
    this.arena.clear();
    for (const pooled of this.#meshes.values()) {
      pooled.region = this.arena.allocate(pooled.region.words)!;
      if (pooled.detail) this.#arrivedLevels.set(pooled, pooled.detail.levels);
      pooled.detail = undefined;
      this.#unwritten.add(pooled);
      this.#describe(pooled);
    }
  }
}
