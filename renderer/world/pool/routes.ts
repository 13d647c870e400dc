import type { Mesh } from "../../../scene/mod.ts";
import type { Appearance } from "../../../scene/snapshot.ts";
import type { Optimisations } from "../../optimisations.ts";
import type { MaterialClass } from "../materials.ts";

/** What a world's visible objects add up to. */
export interface Totals {
  triangles: number;
  entries: number;
  blendedEntries: number;
}

/** This many draws take a third of a millisecond, which is about what the pool's own work takes. */
const MANY_DRAWS = 256;
/** A draw of this many triangles takes the GPU far longer than it takes the CPU. */
const HEAVY_DRAW = 32_768;
/** Fewer triangles than a screen has pixels are drawn quickly enough as they are. */
const MANY_TRIANGLES = 2_000_000;
/** A mesh with fewer triangles gains too little from levels of detail. */
const DETAILED_MESH = 256;

/** Decides which objects are drawn from the pool, and which with a draw for each mesh. */
export class Routes {
  /** Set when earlier answers may no longer hold. The caller resets it when it asks again. */
  haveChanged = false;
  #hasManyDraws = false;
  #hasManyBlended = false;
  #hasManyTriangles = false;
  #reviewedTriangles = MANY_TRIANGLES / 2;
  /** The first mesh of each class, or "many" once another has come. */
  readonly #meshesOf = new WeakMap<MaterialClass, WeakRef<Mesh> | "many">();

  constructor(private readonly allowed: Optimisations) {}

  /**
   * Once a threshold is passed it stays passed, so that objects do not move in and out of the pool.
   */
  review({ triangles, blendedEntries }: Totals, draws: number): void {
    if (!this.#hasManyDraws && draws > MANY_DRAWS) this.#hasManyDraws = this.haveChanged = true;
    if (!this.#hasManyBlended && blendedEntries > MANY_DRAWS) {
      this.#hasManyBlended = this.haveChanged = true;
    }
    // As a world grows, a mesh may have gained so many objects that it deserves its own draw.
    if (triangles >= 2 * this.#reviewedTriangles) {
      this.#hasManyTriangles = this.haveChanged = true;
      this.#reviewedTriangles = triangles;
    }
  }

  wantsLevels(mesh: Mesh): boolean {
    const wantsAny = this.allowed.levelsOfDetail ?? this.#hasManyTriangles;
    return wantsAny && mesh.indices.length / 3 >= DETAILED_MESH;
  }

  wantsPool(appearance: Appearance, classes: readonly MaterialClass[]): boolean {
    if (!canPool(appearance, classes)) return false;
    const { mesh, users = 1 } = appearance;
    const sharing = classes.filter((it) => this.#hasOtherMeshes(it, mesh));
    if (this.wantsLevels(mesh)) return true;
    if (this.allowed.pooling !== undefined) return this.allowed.pooling;
    if (this.#hasManyBlended && classes.some(isBlended)) {
      return sharing.length > 0 || classes.some(({ example }) => example.doubleSided);
    }
    const isHeavy = users * mesh.indices.length / 3 >= HEAVY_DRAW * classes.length;
    return this.#hasManyDraws && !isHeavy && sharing.length > 0;
  }

  /** A second submesh counts as another mesh, since it would take another draw. */
  #hasOtherMeshes(materialClass: MaterialClass, mesh: Mesh): boolean {
    const known = this.#meshesOf.get(materialClass);
    if (known === "many" || mesh.submeshes.length > 1) return true;
    const isOnly = known === undefined || known.deref() === mesh;
    this.#meshesOf.set(materialClass, isOnly ? known ?? new WeakRef(mesh) : "many");
    this.haveChanged ||= !isOnly && this.#hasManyBlended && isBlended(materialClass);
    return !isOnly;
  }
}

function isBlended({ example }: MaterialClass): boolean {
  return example.alphaMode === "blend";
}

/** A material with buffers of its own may need the bindings that the pool would take. */
function canPool(
  { mesh, instances, deformation }: Appearance,
  classes: readonly MaterialClass[],
): boolean {
  return mesh.topology === "triangles" && !instances && !deformation &&
    classes.every(({ maxVertexOffset, buffers }) => maxVertexOffset === 0 && buffers.length === 0);
}
