import { type Mesh, meshEdits } from "../../scene/mesh.ts";
import type { MeshLevels, SimplifyJob } from "./simplify.ts";
import type { SimplifyingWorker } from "./worker.ts";

/** The most levels that a submesh has, beside itself. */
export const MAX_LEVELS = 7;

/** A worker takes about 20 MB, so one is started for each this many waiting triangles. */
const TRIANGLES_PER_WORKER = 500_000;
const MAX_WORKERS = 4;

/** A change of 1 / weight across a face counts like moving a corner by the face's width. */
const WEIGHTS = { normals: 1, colors: 1, uvs: 2 };

/** They last as long as their mesh, so a new device or renderer need not wait for them again. */
const built = new WeakMap<Mesh, { readonly version: number; readonly levels: MeshLevels }>();

/** Someone who waits for a mesh's levels. */
interface LevelRequest {
  readonly mesh: Mesh;
  isWanted(): boolean;
  deliver(levels: MeshLevels): void;
}

/**
 * Builds levels of detail on other threads. Even levels that are already built are delivered only
 * after the current frame, so a frame's picture does not depend on what earlier renderers did.
 */
export class LevelBuilder {
  /** The largest mesh is last, and goes first. */
  readonly #waiting: LevelRequest[] = [];
  readonly #workers = new Set<SimplifyingWorker>();
  readonly #lanes = new Set<Promise<void>>();
  #isSorted = true;
  #waitingTriangles = 0;
  #stopped = false;

  constructor(private readonly warn: (message: string) => void) {}

  get isIdle(): boolean {
    return this.#lanes.size === 0;
  }

  request(request: LevelRequest): void {
    if (this.#stopped) return;
    this.#waiting.push(request);
    this.#isSorted = false;
    this.#waitingTriangles += request.mesh.indices.length / 3;
    const lanes = this.#lanes.size;
    const most = Math.min(MAX_WORKERS, Math.floor(navigator.hardwareConcurrency / 2));
    if (lanes > 0 && (lanes >= most || this.#waitingTriangles < lanes * TRIANGLES_PER_WORKER)) {
      return;
    }
    const lane: Promise<void> = this.#work(() => this.#lanes.delete(lane));
    this.#lanes.add(lane);
  }

  /** Resolves once all that was asked for has been delivered. */
  async idle(): Promise<void> {
    while (!this.isIdle) await Promise.all(this.#lanes);
  }

  stop(): void {
    this.#stopped = true;
    this.#waiting.length = 0;
    for (const worker of this.#workers) worker.close();
  }

  /** Serves requests until none is left. A worker that lived on would keep the program from ending. */
  async #work(onEnd: () => void): Promise<void> {
    let worker: SimplifyingWorker | undefined;
    try {
      const { SimplifyingWorker } = await import("./worker.ts");
      for (let request = this.#next(); request; request = this.#next()) {
        const { mesh } = request;
        const version = meshEdits.version(mesh);
        if (built.get(mesh)?.version !== version) {
          this.#workers.add(worker ??= new SimplifyingWorker());
          built.set(mesh, { version, levels: await worker.run(jobFor(mesh)) });
        }
        const isCurrent = version === meshEdits.version(mesh);
        if (isCurrent && request.isWanted()) request.deliver(built.get(mesh)!.levels);
      }
    } catch (error) {
      if (!this.#stopped) {
        this.warn(`Meshes are drawn in full detail, since simplifying them failed: ${error}`);
      }
      this.stop();
    } finally {
      worker?.close();
      this.#workers.delete(worker!);
      onEnd();
    }
  }

  #next(): LevelRequest | undefined {
    const waiting = this.#waiting;
    if (!this.#isSorted) waiting.sort((a, b) => a.mesh.indices.length - b.mesh.indices.length);
    this.#isSorted = true;
    while (waiting.length > 0 && !waiting.at(-1)!.isWanted()) waiting.pop();
    if (waiting.length === 0) this.#waitingTriangles = 0;
    return waiting.pop();
  }
}

/** Copies, because sending a view would send all of the file that it is a part of. */
function jobFor({ positions, normals, colors, uvs, indices, submeshes }: Mesh): SimplifyJob {
  const weighted = (values: Float32Array | undefined, weight: number): SimplifyJob["attributes"] =>
    values ? [{ values: values.slice(), weight }] : [];
  return {
    positions: positions.slice(),
    attributes: [
      ...weighted(normals, WEIGHTS.normals),
      ...weighted(colors, WEIGHTS.colors),
      ...uvs.flatMap((set) => weighted(set, WEIGHTS.uvs)),
    ],
    submeshes: submeshes.map(({ start, count }) => indices.slice(start, start + count)),
    maxLevels: MAX_LEVELS,
  };
}
