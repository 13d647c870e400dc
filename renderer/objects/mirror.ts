import type { Snapshot } from "../../scene/mod.ts";
import type { GpuCache } from "../gpu_cache.ts";
import { Records } from "../records.ts";
import { Materials } from "../resources/materials.ts";
import { Meshes } from "../resources/meshes.ts";
import { Textures, type TextureSettings } from "../resources/textures.ts";
import { type Batch, Batches } from "./batches.ts";
import { Culler } from "./culler.ts";
import { Members } from "./members.ts";
import { type Outdated, Scatter } from "./scatter.ts";

/** Up to this many entries, culling on the CPU costs less than a compute pass and its pipelines. */
export const SMALL_SCENE = 64;

const NO_ENTRIES: Outdated = { array: new Uint32Array(0), words: 1, count: 0, changed: undefined };

/** The GPU's copy of a scene. */
export class SceneMirror {
  readonly records: Records;
  readonly meshes: Meshes;
  readonly textures: Textures;
  readonly materials: Materials;
  readonly batches = new Batches();
  readonly culler: Culler;
  readonly scatter: Scatter;
  /** Whether the opaque batches are culled on the GPU. */
  large = false;
  /** In the order of drawing: by program, and masked ones last, since they defeat early depth. */
  opaque: Batch[] = [];
  blended: Batch[] = [];
  /** Goes up whenever anything in the copy changes. */
  version = 0;
  readonly #members: Members;
  #revision = 0;
  #layoutVersion = 0;

  constructor(cache: GpuCache, settings: TextureSettings) {
    this.records = new Records(cache);
    this.meshes = new Meshes(cache);
    this.textures = new Textures(cache, settings);
    this.materials = new Materials(cache, this.records, this.textures);
    this.culler = new Culler(cache, this.batches);
    this.scatter = new Scatter(cache, this.records, this.culler.entries);
    this.#members = new Members(this.batches, this.meshes, this.materials);
  }

  /** Uploads what changed, and says how many invocations the scatter step needs. */
  update(snapshot: Snapshot): number {
    if (snapshot.revision === this.#revision) return 0;
    const changes = snapshot.changesSince(this.#revision);
    this.version++;
    // Until the frame is submitted the copy is no revision at all: a failure costs a full upload.
    this.#revision = 0;
    this.records.reserveObjects(snapshot.slotCount);
    this.#members.update(snapshot, changes?.restyled);
    this.materials.write(changes?.materials);
    if (this.#layoutVersion !== this.batches.layoutVersion) this.#orderBatches();
    const wasLarge = this.large;
    this.large = this.batches.usedCount > SMALL_SCENE && this.opaque.length > 0;
    const entries = this.large ? this.culler.update(!wasLarge || !changes) : NO_ENTRIES;
    return this.scatter.upload(snapshot, changes ?? {}, entries);
  }

  /** Notes that the work for `snapshot` has reached the GPU. */
  commit(snapshot: Snapshot): void {
    this.#revision = snapshot.revision;
  }

  dispose(): void {
    for (const part of [this.scatter, this.culler, this.meshes, this.textures]) part.dispose();
    this.records.heap[Symbol.dispose]();
  }

  #orderBatches(): void {
    const drawn = this.batches.byId.filter((batch): batch is Batch => Boolean(batch?.capacity));
    const withAlpha = (mode: string): Batch[] => {
      const matching = drawn.filter(({ style }) => style.alphaMode === mode);
      return [...Map.groupBy(matching, ({ style }) => style.program).values()].flat();
    };
    this.opaque = [...withAlpha("opaque"), ...withAlpha("mask")];
    this.blended = withAlpha("blend");
    this.#layoutVersion = this.batches.layoutVersion;
  }
}
