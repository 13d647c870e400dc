import type { DeviceStats } from "../device.ts";
import type { ResourceKind } from "../handles.ts";
import type { Resource } from "./resource.ts";

function noResources(): Record<ResourceKind, number> {
  return {
    buffer: 0,
    texture: 0,
    textureView: 0,
    sampler: 0,
    shader: 0,
    bindGroupLayout: 0,
    bindGroup: 0,
    renderPipeline: 0,
    computePipeline: 0,
    bundle: 0,
    timestamps: 0,
  };
}

export class Counters {
  readonly #work = { draws: 0, dispatches: 0, submits: 0, uploads: 0, bytesWritten: 0 };
  readonly #memory = { bufferBytes: 0, textureBytes: 0 };
  readonly #created = noResources();
  readonly #live = noResources();

  countCreate(resource: Resource): void {
    this.#created[resource.kind]++;
    this.#countLive(resource, 1);
  }

  countRelease(resource: Resource): void {
    this.#countLive(resource, -1);
  }

  countUpload(bytes: number): void {
    this.#work.uploads++;
    this.#work.bytesWritten += bytes;
  }

  countSubmit(draws: number, dispatches: number): void {
    this.#work.submits++;
    this.#work.draws += draws;
    this.#work.dispatches += dispatches;
  }

  snapshot(): DeviceStats {
    return {
      ...this.#work,
      ...this.#memory,
      created: { ...this.#created },
      live: { ...this.#live },
    };
  }

  #countLive(resource: Resource, change: 1 | -1): void {
    this.#live[resource.kind] += change;
    if (resource.is("buffer")) this.#memory.bufferBytes += change * resource.info.size;
    if (resource.is("texture")) this.#memory.textureBytes += change * resource.info.bytes;
  }
}
