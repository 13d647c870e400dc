import type { Appearance } from "../../scene/snapshot.ts";
import { MARKS } from "../shading/structs.ts";
import type { Batch, BatchKey } from "./batch.ts";
import type { Batches } from "./batches.ts";
import type { DeformedMeshes } from "./deformed.ts";
import type { DeformedCopy } from "./deformed_copies.ts";
import type { MaterialClass, Materials } from "./materials.ts";
import type { Pool } from "./pool/pool.ts";
import type { PooledMesh } from "./pool/pooled_mesh.ts";
import type { Routes } from "./pool/routes.ts";

/** Where one submesh's entries go, and what they say. */
export interface Part {
  readonly batch: Batch;
  /** The material's record, with any marks that all of the entries have. */
  readonly material: number;
  /** Its row among the pool's shapes, if it is pooled. */
  readonly shape: number;
}

/** Where objects of one appearance belong. */
export interface Membership {
  readonly appearance: Appearance;
  readonly mirrored: boolean;
  readonly parts: readonly Part[];
  /** Whether `Routes` chose the pool. The pool may still have had no room. */
  readonly wantsPool: boolean;
  readonly pooled: PooledMesh | undefined;
  readonly copy: DeformedCopy | undefined;
  /** Those that levels of detail or occlusion culling could spare. */
  readonly triangles: number;
  readonly blendedParts: number;
  users: number;
  /** A retired one takes no more objects, and those that it has must leave. */
  state: "open" | "retired" | "discarded";
}

/** Makes a membership for each appearance in use, and holds what it needs. */
export class Memberships {
  readonly #plain = new Map<Appearance, Membership>();
  readonly #mirrored = new Map<Appearance, Membership>();
  readonly #retired = new Set<Membership>();

  constructor(
    private readonly batches: Batches,
    private readonly materials: Materials,
    private readonly pool: Pool,
    private readonly routes: Routes,
    private readonly deformed: DeformedMeshes,
  ) {}

  get hasRetired(): boolean {
    return this.#retired.size > 0;
  }

  find(appearance: Appearance, mirrored: boolean): Membership | undefined {
    return this.#known(mirrored).get(appearance);
  }

  create(appearance: Appearance, mirrored: boolean): Membership {
    const { materials, instances, deformation } = appearance;
    const { mesh } = deformation ?? appearance;
    const residents = this.materials.acquire(materials);
    const copy = deformation && this.deformed.acquire(deformation);
    const classes = residents.map(({ materialClass }) => materialClass);
    const wantsPool = this.routes.wantsPool(appearance, classes);
    const pooled = wantsPool ? this.pool.acquire(mesh) : undefined;
    const keyOf = (materialClass: MaterialClass, submesh: number): BatchKey =>
      pooled
        ? { mesh: pooled.kind, submesh: 0, materialClass, mirrored: false, instances }
        : { mesh, submesh, materialClass, mirrored, instances, deformed: copy?.copies };
    const parts = residents.map(({ record, materialClass }, submesh) => ({
      batch: this.batches.acquire(keyOf(materialClass, submesh)),
      material: pooled && mirrored ? record | MARKS.mirrored : record,
      shape: pooled?.shapes[submesh] ?? 0,
    }));
    const isPlain = mesh.topology === "triangles" && !instances && !deformation;
    const membership: Membership = {
      appearance,
      mirrored,
      parts,
      wantsPool,
      pooled,
      copy,
      triangles: isPlain ? mesh.indices.length / 3 : 0,
      blendedParts: materials.filter(({ alphaMode }) => alphaMode === "blend").length,
      users: 0,
      state: "open",
    };
    this.#known(mirrored).set(appearance, membership);
    this.#requestLevels(membership);
    return membership;
  }

  /** Retires those that would be made differently now. */
  reconsider(): void {
    for (const membership of [...this.#plain.values(), ...this.#mirrored.values()]) {
      const { appearance, mirrored, parts, pooled, wantsPool } = membership;
      const classes = parts.map(({ batch }) => batch.materialClass);
      const isOutgrown = pooled !== undefined && !this.pool.isCurrent(pooled);
      if (isOutgrown || wantsPool !== this.routes.wantsPool(appearance, classes)) {
        this.#known(mirrored).delete(appearance);
        this.#retired.add(membership);
        membership.state = "retired";
      } else this.#requestLevels(membership);
    }
  }

  discard(membership: Membership): void {
    const { appearance, mirrored, parts, pooled, copy, state } = membership;
    if (state === "discarded") return;
    if (state === "open") this.#known(mirrored).delete(appearance);
    else this.#retired.delete(membership);
    membership.state = "discarded";
    for (const { batch } of parts) this.batches.release(batch);
    if (pooled) this.pool.release(pooled);
    if (copy) this.deformed.release(copy);
    this.materials.release(appearance.materials);
  }

  dispose(): void {
    for (const it of [...this.#plain.values(), ...this.#mirrored.values(), ...this.#retired]) {
      this.discard(it);
    }
  }

  #known(mirrored: boolean): Map<Appearance, Membership> {
    return mirrored ? this.#mirrored : this.#plain;
  }

  #requestLevels({ pooled }: Membership): void {
    if (pooled && this.routes.wantsLevels(pooled.mesh)) this.pool.requestLevels(pooled);
  }
}
