import type {
  BindGroupHandle,
  BufferHandle,
  BundleHandle,
  DrawRecorder,
  Rectangle,
  RenderPass,
  RenderPipelineHandle,
} from "../rhi/mod.ts";
import type { Camera, Snapshot } from "../scene/mod.ts";
import { DEPTH_FORMAT } from "./attachments.ts";
import { type Frustum, frustumOf } from "./frustum.ts";
import type { GpuCache, Group } from "./gpu_cache.ts";
import { LIGHTING_WORDS, ViewLights } from "./lighting/view_lights.ts";
import type { Batch } from "./objects/batches.ts";
import { DRAW_WORDS, INSTANCE_WORDS } from "./objects/culler.ts";
import type { SceneMirror } from "./objects/mirror.ts";
import type { ComputeStep } from "./objects/scatter.ts";
import { Sorter } from "./objects/sorter.ts";
import type { PassState, Pipelines } from "./pipelines.ts";
import type { MeshBuffers } from "./resources/meshes.ts";

/** `View` of records.wgsl, padded to where a uniform binding may start; `Lighting` follows. */
const VIEW_WORDS = 64;

/** A view's part of a frame, with every resource already made. */
export interface ViewWork {
  readonly compute: ComputeStep[];
  draw(pass: RenderPass): void;
}

/** What must be bound to draw a batch. */
interface Bindings {
  readonly pipeline: RenderPipelineHandle;
  readonly groups: readonly BindGroupHandle[];
  readonly buffers: MeshBuffers;
}

/** The GPU state of the nth view of a frame. */
export class ViewState {
  readonly #buffer: BufferHandle;
  readonly #lights: ViewLights;
  readonly #sorter: Sorter;
  #uniforms = new Uint32Array(VIEW_WORDS + LIGHTING_WORDS);
  #uploaded = new Uint32Array(VIEW_WORDS + LIGHTING_WORDS);
  #sortedVersion = 0;

  constructor(
    private readonly cache: GpuCache,
    private readonly mirror: SceneMirror,
    private readonly pipelines: Pipelines,
    private readonly name: string,
  ) {
    const size = this.#uniforms.byteLength;
    const buffer = this.#buffer = cache.once(
      name,
      () => cache.device.createBuffer({ label: name, usage: ["uniform"], size }),
    );
    const lighting = { buffer, offset: VIEW_WORDS * 4, size: LIGHTING_WORDS * 4 };
    this.#lights = new ViewLights(cache, name, [{ kind: "uniform" }, lighting]);
    this.#sorter = new Sorter(cache, mirror.batches);
  }

  /** Uploads what changed. It may replace buffers, so all views do it before any is planned. */
  update(snapshot: Snapshot, camera: Camera, viewport: Rectangle, culling: boolean): void {
    const frustum = frustumOf(camera, viewport.width / viewport.height, culling);
    this.#lights.update(snapshot.lights, frustum);
    const floats = new Float32Array(this.#uniforms.buffer);
    this.#describe(floats, camera, frustum);
    this.#lights.describe(floats.subarray(VIEW_WORDS), snapshot, frustum, viewport);
    if (this.#uniforms.some((word, at) => word !== this.#uploaded[at])) {
      this.#sortedVersion = 0;
      this.cache.device.writeBuffer(this.#buffer, 0, this.#uniforms);
      [this.#uniforms, this.#uploaded] = [this.#uploaded, this.#uniforms];
    }
    if (this.#sortedVersion === this.mirror.version) return;
    const { large, opaque, blended } = this.mirror;
    this.#sorter.update(snapshot, frustum, large ? [] : opaque, blended);
    this.#sortedVersion = this.mirror.version;
  }

  plan(state: PassState): ViewWork {
    const { large, culler } = this.mirror, compute: ComputeStep[] = [];
    if (large) compute.push(culler.step(this.#group()));
    if (this.#lights.hasRanged) compute.push(this.#lights.clusterStep(this.#group()));
    const bundle = large
      ? this.cache.bundle(`${this.name} ${state.key}`, () => this.#recordCulled(state))
      : undefined;
    const { runs } = this.#sorter, bindings = runs.map(({ batch }) => this.#resolve(batch, state));
    const draw = (pass: RenderPass): void => {
      if (bundle !== undefined) pass.drawBundle(bundle);
      if (runs.length > 0) pass.setVertexBuffer(1, this.#sorter.instances);
      runs.forEach(({ batch, first, count }, index) => {
        const submesh = batch.mesh.submeshes[batch.submesh];
        bind(pass, bindings[index], bindings[index - 1]);
        pass.drawIndexed(submesh.count, count, submesh.start, 0, first);
      });
    };
    return { compute, draw };
  }

  dispose(): void {
    this.#lights.dispose();
    this.#sorter.dispose();
  }

  #describe(floats: Float32Array, camera: Camera, frustum: Frustum): void {
    const eye = new Uint32Array(Float64Array.from(frustum.eye).buffer);
    floats.set(frustum.matrix, 0);
    this.#uniforms.set([eye[0], eye[2], eye[4]], 16);
    floats[19] = camera.exposure;
    this.#uniforms.set([eye[1], eye[3], eye[5]], 20);
    floats[23] = Number(camera.toneMapping !== "none");
    floats.set(frustum.forward, 24);
    floats[27] = Number(frustum.orthographic);
    floats.set(frustum.planes, 28);
  }

  /** Group 0. */
  #group(): Group {
    return this.cache.group(this.name, ["vertex", "fragment", "compute"], () => [
      [{ kind: "uniform" }, { buffer: this.#buffer, size: VIEW_WORDS * 4 }],
      this.mirror.records.slot("objects"),
    ]);
  }

  #resolve(batch: Batch, state: PassState): Bindings {
    const groups = [this.#group(), this.mirror.materials.group(batch.style)];
    if (batch.style.program.model !== "unlit") groups.push(this.#lights.group(state.lighting));
    return {
      pipeline: this.pipelines.for(batch, state, groups),
      groups: groups.map(({ handle }) => handle),
      buffers: this.mirror.meshes.buffers(batch.mesh),
    };
  }

  /** One indirect draw for each opaque batch. It stays good while objects come, go and move. */
  #recordCulled(state: PassState): BundleHandle {
    const { opaque, culler } = this.mirror, { format, samples } = state;
    const bindings = opaque.map((batch) => this.#resolve(batch, state));
    const descriptor = {
      label: this.name,
      colors: [format],
      depth: DEPTH_FORMAT,
      samples,
    } as const;
    return this.cache.device.createBundle(descriptor, (draws) => {
      opaque.forEach(({ id, start }, index) => {
        bind(draws, bindings[index], bindings[index - 1]);
        // An offset, because a first instance in an indirect draw is an optional feature.
        draws.setVertexBuffer(1, culler.instances, start * INSTANCE_WORDS * 4);
        draws.drawIndexedIndirect(culler.draws, id * DRAW_WORDS * 4);
      });
    });
  }
}

/** Binds what differs from the draw before. */
function bind(draws: DrawRecorder, next: Bindings, bound: Bindings | undefined): void {
  if (next.pipeline !== bound?.pipeline) draws.setPipeline(next.pipeline);
  next.groups.forEach((group, index) => {
    if (group !== bound?.groups[index]) draws.setBindGroup(index, group);
  });
  if (next.buffers === bound?.buffers) return;
  draws.setVertexBuffer(0, next.buffers.vertices);
  draws.setIndexBuffer(next.buffers.indices, next.buffers.indexFormat);
}
