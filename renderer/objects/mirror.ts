import type { SceneContents } from "../../scene/snapshot.ts";
import type { GpuCache } from "../gpu_cache.ts";
import { Records } from "../records.ts";
import { Materials } from "../resources/materials.ts";
import { Meshes } from "../resources/meshes.ts";
import { Textures, type TextureSettings } from "../resources/textures.ts";
import { type Batch, Batches, inDrawingOrder } from "./batches.ts";
import { Culler } from "./culler.ts";
import { Members } from "./members.ts";
import { type Outdated, Scatter } from "./scatter.ts";

/** Up to this many entries, culling on the CPU costs less than a compute pass and its pipelines. */
const SMALL_SCENE = 64;

const NO_ENTRIES: Outdated = { array: new Uint32Array(0), words: 1, count: 0, changed: undefined };

/** The GPU's copy of a scene. */
export class SceneMirror {
  readonly records: Records;
  readonly meshes: Meshes;
  readonly textures: Textures;
  readonly materials: Materials;
  readonly batches: Batches;
  readonly culler: Culler;
  readonly scatter: Scatter;
  /** Whether the opaque batches are culled on the GPU. */
  large = false;
  /** What is left for the CPU to cull: every blended batch, and the opaque ones unless `large`. */
  opaque: Batch[] = [];
  blended: Batch[] = [];
  /** Goes up whenever anything in the copy changes. */
  version = 0;
  readonly #members: Members;
  #revision = 0;
  readonly #changedChunks = new Set<number>();

  constructor(cache: GpuCache, settings: TextureSettings) {
    this.batches = new Batches((chunk) => {
      this.#changedChunks.add(chunk);
      cache.dropChunk(chunk);
    });
    this.records = new Records(cache);
    this.meshes = new Meshes(cache);
    this.textures = new Textures(cache, settings);
    this.materials = new Materials(cache, this.records, this.textures);
    this.culler = new Culler(cache, this.batches);
    this.scatter = new Scatter(cache, this.records, this.culler.entries);
    this.#members = new Members(this.batches, this.meshes, this.materials);
  }

  /** Uploads what changed, and says how many invocations the scatter step needs. */
  update(scene: SceneContents): number {
    if (scene.revision === this.#revision) return 0;
    const changes = scene.changesSince(this.#revision);
    this.version++;
    // Until the frame is submitted the copy is no revision at all: a failure costs a full upload.
    this.#revision = 0;
    this.records.reserveObjects(scene.slotCount);
    this.#members.update(scene, changes?.restyled);
    this.materials.write(changes?.materials);
    const wasLarge = this.large, chunks = this.#changedChunks;
    if (chunks.size > 0) this.#divideWork();
    const entries = this.large ? this.culler.update(chunks, !wasLarge || !changes) : NO_ENTRIES;
    chunks.clear();
    return this.scatter.upload(scene, changes ?? {}, entries);
  }

  /** Notes that the work for `scene` has reached the GPU. */
  commit(scene: SceneContents): void {
    this.#revision = scene.revision;
  }

  dispose(): void {
    for (const part of [this.scatter, this.culler, this.meshes, this.textures]) part.dispose();
    this.records.heap[Symbol.dispose]();
  }

  #divideWork(): void {
    const { byId, usedCount } = this.batches;
    this.large = usedCount > SMALL_SCENE &&
      byId.some((batch) => batch && batch.style.alphaMode !== "blend");
    this.opaque = this.large ? [] : inDrawingOrder(byId, "opaque", "mask");
    this.blended = inDrawingOrder(byId, "blend");
  }
}
