import type { BufferHandle } from "../../rhi/mod.ts";
import type { Mesh } from "../../scene/mod.ts";
import { Counted } from "../counted.ts";
import type { GpuCache } from "../gpu_cache.ts";
import { interleave } from "./vertices.ts";

export interface MeshBuffers {
  readonly vertices: BufferHandle;
  readonly indices: BufferHandle;
  readonly indexFormat: "uint16" | "uint32";
}

/** The GPU's copies of meshes: made on first use, and dropped with the last user or on request. */
export class Meshes {
  readonly #users = new Counted<Mesh, Mesh>();
  readonly #resident = new Map<Mesh, MeshBuffers>();

  constructor(private readonly cache: GpuCache) {}

  acquire(mesh: Mesh): void {
    this.#users.acquire(mesh, () => mesh);
  }

  /** The caller has dropped its bundles that draw the mesh. */
  release(mesh: Mesh): void {
    this.#users.release(mesh, () => this.#drop(mesh));
  }

  buffers(mesh: Mesh): MeshBuffers {
    if (!this.#resident.has(mesh)) this.#resident.set(mesh, this.#upload(mesh));
    return this.#resident.get(mesh)!;
  }

  evict(mesh: Mesh): void {
    if (this.#resident.has(mesh)) this.cache.dropBundles();
    this.#drop(mesh);
  }

  dispose(): void {
    for (const mesh of this.#resident.keys()) this.evict(mesh);
  }

  #drop(mesh: Mesh): void {
    const buffers = this.#resident.get(mesh);
    if (!buffers) return;
    this.cache.device.release(buffers.vertices);
    this.cache.device.release(buffers.indices);
    this.#resident.delete(mesh);
  }

  #upload(mesh: Mesh): MeshBuffers {
    const { device } = this.cache;
    const create = (usage: "vertex" | "index", data: ArrayBufferView): BufferHandle =>
      device.createBuffer({ label: `${mesh.name} ${usage} buffer`, usage: [usage], data });
    const indexFormat = mesh.indices instanceof Uint16Array ? "uint16" : "uint32";
    const vertices = create("vertex", interleave(mesh));
    try {
      return { vertices, indices: create("index", mesh.indices), indexFormat };
    } catch (error) {
      device.release(vertices);
      throw error;
    }
  }
}
