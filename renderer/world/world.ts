import { editClock } from "../../scene/edits.ts";
import { type Mesh, meshEdits } from "../../scene/mesh.ts";
import { RenderTexture } from "../../scene/render_texture.ts";
import type { SceneContents } from "../../scene/snapshot.ts";
import type { Scope } from "../gpu/scope.ts";
import type { Optimisations } from "../optimisations.ts";
import type { Resources } from "../resources/resources.ts";
import { type Batch, inDrawingOrder, isEmpty, isPooled, needsSorting } from "./batch.ts";
import { BatchResources } from "./batch_resources.ts";
import { BatchTable } from "./batch_table.ts";
import { Batches } from "./batches.ts";
import { wasClosed } from "./closed_meshes.ts";
import { DeformedMeshes } from "./deformed.ts";
import { Materials } from "./materials.ts";
import { Members } from "./members.ts";
import { Pool } from "./pool/pool.ts";
import { Routes, type Totals } from "./pool/routes.ts";
import { Records } from "./records.ts";
import { hasFewEntries } from "./small_world.ts";

/** Batches are recorded in chunks of this many ids, so that one change records few again. */
export const CHUNK_SIZE = 256;

/** Occlusion culling costs two more passes and a read of every pixel's depth. */
const OCCLUDED_WORLD = { triangles: 4_000_000, entries: 32 };
/**
 * This many objects are slow to draw however simple they are. Occlusion culling pays from about
 * 10,000 on an H100, but a desktop GPU rasterises several times as fast.
 */
const MANY_SOLID_ENTRIES = 65_536;

/** The slots and entries that the GPU has yet to get. Undefined stands for all. */
export interface Outdated {
  readonly moved: Uint32Array | undefined;
  readonly reshaped: Uint32Array | undefined;
  readonly entries: Uint32Array | undefined;
}

const NONE = new Uint32Array(0);

/** One scene on the GPU: the records of its objects and materials, and its batches. */
export class World {
  readonly scope: Scope;
  readonly records: Records;
  readonly batches: Batches;
  readonly batchResources: BatchResources;
  readonly table: BatchTable;
  readonly pool: Pool;
  readonly deformed: DeformedMeshes;
  /** Goes up whenever the objects or the batches change. */
  version = 0;
  /** For each chunk of batches, the version in which one of them last came, went or moved. */
  readonly chunkVersions: number[] = [];
  /** Once a world has outgrown the limit, it stays large. */
  isSmall = true;
  /** Whether its views should cull by occlusion. */
  skipsHidden = false;
  /** What the CPU culls: everything in a small world, and otherwise what needs sorting. */
  listedOpaque: Batch[] = [];
  listedBlended: Batch[] = [];
  /** Whether a visible object's material follows the scene's time. */
  usesTime = false;
  /** The render textures of visible objects. */
  renderTextures: RenderTexture[] = [];
  outdated: Outdated | undefined;
  /** The scene's time in the last frame that was drawn. */
  lastTime: number;
  readonly #materials: Materials;
  readonly #members: Members;
  /** The batches that the lists above are drawn from, so that most changes visit no others. */
  readonly #special = new Set<Batch>();
  #specialChanged = false;
  /** How many of the batches that need no sorting are pooled, and how many are not. */
  readonly #unsorted = { pooled: 0, direct: 0 };
  readonly #routes: Routes;
  readonly #allowed: Optimisations;
  /** The batches whose closed mesh has been edited. */
  readonly #opened = new WeakSet<Batch>();
  readonly #changedIds = new Set<number>();
  #revision = 0;
  #editTime = editClock();

  constructor(private readonly resources: Resources, public scene: SceneContents) {
    this.scope = resources.scope.branch();
    this.records = new Records(this.scope);
    this.#materials = new Materials(this.scope, resources, this.records);
    this.deformed = new DeformedMeshes(this.scope);
    this.batchResources = new BatchResources(this.scope, resources, this.#materials, this.deformed);
    this.batches = new Batches({
      created: (batch) => {
        if (!isPooled(batch)) this.batchResources.acquire(batch);
        this.#countBatch(batch, 1);
        if (isSpecial(batch)) this.#special.add(batch);
      },
      changed: (batch) => this.#noteChange(batch),
      dropped: (batch) => {
        this.#noteChange(batch);
        this.#countBatch(batch, -1);
        this.#special.delete(batch);
        if (!isPooled(batch)) this.batchResources.release(batch);
      },
    });
    this.table = new BatchTable(this.scope, this.batches);
    this.pool = new Pool(this.scope, resources.levels);
    this.#allowed = resources.settings;
    this.#routes = new Routes(this.#allowed);
    this.#members = new Members(
      this.batches,
      this.#materials,
      this.pool,
      this.#routes,
      this.deformed,
    );
    this.lastTime = scene.time;
  }

  /** Whether any batch is left for the GPU to cull. */
  get isCulledOnGpu(): boolean {
    return this.hasMeshBatches || this.hasPooledBatches;
  }

  /** Whether the GPU culls any batch that has a mesh of its own. */
  get hasMeshBatches(): boolean {
    return !this.isSmall && this.#unsorted.direct > 0;
  }

  /** Whether any pooled batch needs no sorting. */
  get hasPooledBatches(): boolean {
    return this.#unsorted.pooled > 0;
  }

  /** Follows the scene, and notes in `outdated` what the upload pass has to send. */
  sync(scene: SceneContents): void {
    this.scene = scene;
    this.outdated = undefined;
    const isUnedited = editClock() === this.#editTime && !this.pool.hasNewLevels;
    if (isUnedited && scene.revision === this.#revision) return;
    const isFresh = this.#revision === 0;
    const changes = scene.changesSince(this.#revision);
    // Until the frame is submitted, the GPU's copy matches no revision. So after a failure,
    // everything is uploaded again.
    this.#revision = 0;
    if (isUnedited && !isFresh && Object.values(changes).every((slots) => slots?.length === 0)) {
      // Only deferred poses changed. They stay within their boxes, so every draw list holds.
      this.deformed.sync();
      this.outdated = { moved: NONE, reshaped: NONE, entries: NONE };
      return;
    }
    this.version++;
    this.records.reserveObjects(scene.slotCount);
    if (this.pool.followEdits()) this.#routes.haveChanged = true;
    this.#members.update(scene, changes.reassigned);
    // Before any write, which on a full GPU needs the room that removed objects leave.
    this.resources.dropUnused();
    this.pool.upload();
    this.deformed.sync();
    this.#materials.upload();
    this.#followMeshEdits();

    this.skipsHidden = this.#allowed.occlusion ??
      isOcclusionWorthwhile(this.#members.totals, this.skipsHidden);
    const wasSmall = this.isSmall;
    this.isSmall &&= this.pool.isEmpty && !this.skipsHidden && hasFewEntries(scene);
    const smallListChanged = wasSmall && (!this.isSmall || this.#changedIds.size > 0);
    if (this.#specialChanged || smallListChanged || isFresh) this.#relist();
    const changedIds = isFresh || wasSmall ? undefined : this.#changedIds;
    const entries = this.isSmall ? NONE : this.table.update(changedIds);
    this.#changedIds.clear();
    this.outdated = { moved: changes.moved, reshaped: changes.reshaped, entries };
  }

  /** Notes that the work for the last `sync` has reached the GPU. */
  commit(): void {
    this.#revision = this.scene.revision;
    this.lastTime = this.scene.time;
    this.deformed.commit();
  }

  dispose(): void {
    this.#members.dispose();
    this.scope.dispose();
    this.records.dispose();
  }

  #countBatch(batch: Batch, change: 1 | -1): void {
    if (!needsSorting(batch)) this.#unsorted[isPooled(batch) ? "pooled" : "direct"] += change;
  }

  #noteChange(batch: Batch): void {
    this.#changedIds.add(batch.id);
    this.chunkVersions[Math.floor(batch.id / CHUNK_SIZE)] = this.version;
    this.#specialChanged ||= this.#special.has(batch);
  }

  /** A draw's counts and bounds are in its row of the table, so no bundle is recorded again. */
  #followMeshEdits(): void {
    const { byMesh } = this.batches;
    for (const mesh of meshEdits.editedAmong(byMesh as Map<Mesh, unknown>, this.#editTime)) {
      for (const batch of [...byMesh.get(mesh)!.values()].flat()) {
        // Its shadow was drawn from front faces alone, but the edit may have opened the mesh.
        if (wasClosed(mesh, batch.submesh) && !this.#opened.has(batch)) {
          this.#opened.add(batch);
          this.#noteChange(batch);
        }
        this.#changedIds.add(batch.id);
        if (!isPooled(batch)) this.batchResources.refresh(batch);
      }
    }
    this.#editTime = editClock();
  }

  #relist(): void {
    const special = [...this.#special].filter((it) => !isEmpty(it)).sort((a, b) => a.id - b.id);
    const listed = this.isSmall ? this.batches.byId : special.filter(needsSorting);
    // Masked batches come last, so that the opaque ones have filled the depth before them.
    this.listedOpaque = inDrawingOrder(listed, "opaque", "mask");
    this.listedBlended = inDrawingOrder(listed, "blend");
    this.usesTime = special.some(usesTime);
    this.renderTextures = [...new Set(special.flatMap(renderTexturesOf))];
    this.#specialChanged = false;
  }
}

/**
 * Whether occlusion culling is likely to save more than it costs. Once it is on, the thresholds are
 * halved, so that it does not flip on and off.
 */
function isOcclusionWorthwhile(totals: Totals, isOn: boolean): boolean {
  const { triangles, entries, blendedEntries } = totals;
  const share = isOn ? 0.5 : 1;
  if (entries - blendedEntries >= share * MANY_SOLID_ENTRIES) return true;
  return triangles >= share * OCCLUDED_WORLD.triangles && entries >= share * OCCLUDED_WORLD.entries;
}

function usesTime({ materialClass }: Batch): boolean {
  return materialClass.ir.usesTime;
}

function renderTexturesOf({ materialClass }: Batch): RenderTexture[] {
  return materialClass.textures.filter((texture) => texture instanceof RenderTexture);
}

function isSpecial(batch: Batch): boolean {
  return needsSorting(batch) || usesTime(batch) || renderTexturesOf(batch).length > 0;
}
