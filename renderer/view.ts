import type {
  BindGroupHandle,
  BundleHandle,
  DrawRecorder,
  Rectangle,
  RenderPass,
  RenderPipelineHandle,
} from "../rhi/mod.ts";
import type { Camera } from "../scene/mod.ts";
import type { SceneContents } from "../scene/snapshot.ts";
import { DEPTH_FORMAT } from "./attachments.ts";
import { Frustum } from "./frustum.ts";
import type { GpuCache, Group } from "./gpu_cache.ts";
import { ViewLights } from "./lighting/view_lights.ts";
import { type Batch, CHUNK_SIZE, inDrawingOrder } from "./objects/batches.ts";
import { DRAW_WORDS, INSTANCE_WORDS } from "./objects/culler.ts";
import type { SceneMirror } from "./objects/mirror.ts";
import type { ComputeStep } from "./objects/scatter.ts";
import { Sorter } from "./objects/sorter.ts";
import type { Faces, PassState, Pipelines } from "./pipelines.ts";
import type { MeshBuffers } from "./resources/meshes.ts";
import { ViewUniforms } from "./view_uniforms.ts";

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

/** The opaque batches' work, which lasts until the pass or the cache changes. */
interface CulledWork {
  readonly state: PassState;
  readonly generation: number;
  readonly step: ComputeStep;
  readonly bundles: readonly BundleHandle[];
}

/** The GPU state of the nth view of a frame. */
export class ViewState {
  readonly #frustum = new Frustum();
  readonly #uniforms: ViewUniforms;
  readonly #lights: ViewLights;
  readonly #sorter: Sorter;
  #sortedVersion = 0;
  #culled: CulledWork | undefined;

  constructor(
    private readonly cache: GpuCache,
    private readonly mirror: SceneMirror,
    private readonly pipelines: Pipelines,
    private readonly name: string,
  ) {
    this.#uniforms = new ViewUniforms(cache, name);
    this.#lights = new ViewLights(cache, name, this.#uniforms);
    this.#sorter = new Sorter(cache, mirror.batches);
  }

  /** Uploads what changed. It may replace buffers, so all views do it before any is planned. */
  update(scene: SceneContents, camera: Camera, viewport: Rectangle, culling: boolean): void {
    const frustum = this.#frustum, { opaque, blended, version } = this.mirror;
    frustum.update(camera, viewport.width / viewport.height, culling);
    this.#uniforms.setView(camera, frustum);
    this.#lights.update(scene, frustum, viewport);
    if (!this.#uniforms.upload() && this.#sortedVersion === version) return;
    this.#sortedVersion = 0;
    this.#sorter.update(scene, frustum, opaque, blended);
    this.#sortedVersion = version;
  }

  plan(state: PassState): ViewWork {
    const culled = this.mirror.large ? this.#planCulled(state) : undefined;
    const compute = culled ? [culled.step] : [];
    if (this.#lights.hasRanged) compute.push(this.#lights.clusterStep(this.#group()));
    const drawSorted = this.#sorter.runs.length > 0 ? this.#planSorted(state) : undefined;
    const draw = (pass: RenderPass): void => {
      if (culled) { for (const bundle of culled.bundles) pass.drawBundle(bundle); }
      drawSorted?.(pass);
    };
    return { compute, draw };
  }

  dispose(): void {
    this.#lights.dispose();
    this.#sorter.dispose();
  }

  /** Group 0. */
  #group(): Group {
    return this.cache.group(this.name, ["vertex", "fragment", "compute"], () => [
      this.#uniforms.viewSlot,
      this.mirror.records.slot("objects"),
    ]);
  }

  #resolve(batch: Batch, state: PassState, faces?: Faces): Bindings {
    const groups = [this.#group(), this.mirror.materials.group(batch.style)];
    if (batch.style.program.model !== "unlit") groups.push(this.#lights.group(state.lighting));
    return {
      pipeline: this.pipelines.for(batch, state, groups, faces),
      groups: groups.map(({ handle }) => handle),
      buffers: this.mirror.meshes.buffers(batch.mesh),
    };
  }

  #planCulled(state: PassState): CulledWork {
    const { cache } = this, last = this.#culled;
    if (last?.state === state && last.generation === cache.generation) return last;
    const step = this.mirror.culler.step(this.#group());
    const length = Math.ceil(this.mirror.batches.byId.length / CHUNK_SIZE);
    const bundles = Array.from(
      { length },
      (_, chunk) =>
        cache.bundle(chunk, `${this.name} ${state.key}`, () => this.#recordCulled(chunk, state)),
    );
    return this.#culled = { state, generation: cache.generation, step, bundles };
  }

  #planSorted(state: PassState): ViewWork["draw"] {
    const { runs, instances } = this.#sorter, resolved = new Map<Batch, Bindings[]>();
    for (const { batch } of runs) {
      if (resolved.has(batch)) continue;
      const layers = isTwoLayered(batch) ? ["back", "front"] as const : [undefined];
      resolved.set(batch, layers.map((faces) => this.#resolve(batch, state, faces)));
    }
    return (pass) => {
      let bound: Bindings | undefined;
      pass.setVertexBuffer(1, instances);
      for (const { batch, first, count } of runs) {
        const submesh = batch.mesh.submeshes[batch.submesh], layers = resolved.get(batch)!;
        const together = layers.length > 1 ? 1 : count;
        for (let instance = first; instance < first + count; instance += together) {
          for (const layer of layers) {
            bind(pass, layer, bound);
            bound = layer;
            pass.drawIndexed(submesh.count, together, submesh.start, 0, instance);
          }
        }
      }
    };
  }

  /** One indirect draw for each opaque batch. It stays good while objects come, go and move. */
  #recordCulled(chunk: number, state: PassState): BundleHandle {
    const { batches, culler } = this.mirror, { format, samples } = state;
    const members = batches.byId.slice(chunk * CHUNK_SIZE, (chunk + 1) * CHUNK_SIZE);
    const opaque = inDrawingOrder(members, "opaque", "mask");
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

/** Whether an object shows its own back faces through its front ones, which a flat one cannot. */
function isTwoLayered({ style, mesh, submesh }: Batch): boolean {
  if (style.alphaMode !== "blend" || !style.doubleSided) return false;
  const { min, max } = mesh.submeshes[submesh].bounds;
  return mesh.topology === "triangles" && min.every((least, axis) => least < max[axis]);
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
