import type { BlendState, RenderPipelineHandle, VertexFormat } from "../rhi/mod.ts";
import { DEPTH_FORMAT, type PassFormat } from "./attachments.ts";
import type { GpuCache, Group } from "./gpu_cache.ts";
import type { LightingFeatures } from "./lighting/features.ts";
import { INSTANCE_LOCATION, materialShader } from "./material/shader.ts";
import type { Batch } from "./objects/batches.ts";
import { INSTANCE_WORDS } from "./objects/culler.ts";
import { vertexLayout } from "./resources/vertices.ts";

/** Everything about a frame that its pipelines depend on. */
export interface PassState extends PassFormat {
  readonly lighting: LightingFeatures;
  /** Differs whenever any of the rest does. */
  readonly key: string;
}

/** The state of a pass, which is `last` itself if nothing differs. */
export function passState(
  { format, samples }: PassFormat,
  lighting: LightingFeatures,
  last: PassState | undefined,
): PassState {
  const { listed, environment } = lighting;
  const same = last?.format === format && last.samples === samples &&
    last.lighting.listed === listed && last.lighting.environment === environment;
  if (same) return last;
  return { format, samples, lighting, key: `${format} ${samples} ${listed} ${environment}` };
}

export const OVER: BlendState = {
  color: { src: "src-alpha", dst: "one-minus-src-alpha" },
  alpha: { src: "one", dst: "one-minus-src-alpha" },
};

const TOPOLOGIES = {
  triangles: "triangle-list",
  lines: "line-list",
  points: "point-list",
} as const;

const INSTANCE_BUFFER = {
  stride: INSTANCE_WORDS * 4,
  step: "instance",
  attributes: [
    { location: INSTANCE_LOCATION, offset: 0, format: "float32x3" },
    { location: INSTANCE_LOCATION + 1, offset: 12, format: "uint32x2" },
  ],
} as const;

/** Render pipelines. They belong to a program's code, so equal graphs share them. */
export class Pipelines {
  readonly #byBatch = new WeakMap<Batch, { pass: string; pipeline: RenderPipelineHandle }>();
  readonly #byVariant = new WeakMap<object, Map<string, RenderPipelineHandle>>();

  constructor(private readonly cache: GpuCache) {}

  for(batch: Batch, pass: PassState, groups: readonly Group[]): RenderPipelineHandle {
    const last = this.#byBatch.get(batch);
    if (last?.pass === pass.key) return last.pipeline;
    const { mesh, mirrored, style: { program, alphaMode, doubleSided } } = batch;
    const key = JSON.stringify(
      [pass.key, vertexLayout(mesh), mesh.topology, mirrored, alphaMode, doubleSided],
    );
    const variants = this.#byVariant.get(program) ?? new Map();
    const pipeline = variants.get(key) ?? this.#compile(batch, pass, groups);
    this.#byVariant.set(program, variants.set(key, pipeline));
    this.#byBatch.set(batch, { pass: pass.key, pipeline });
    return pipeline;
  }

  #compile(batch: Batch, pass: PassState, groups: readonly Group[]): RenderPipelineHandle {
    const { mesh, mirrored, style: { program, alphaMode, doubleSided } } = batch;
    const { attributes, stride } = vertexLayout(mesh), blended = alphaMode === "blend";
    const code = materialShader(program, {
      attributes,
      triangles: mesh.topology === "triangles",
      alphaMode,
      doubleSided,
      lighting: program.model === "unlit" ? undefined : pass.lighting,
    });
    const vertexBuffer = {
      stride: stride * 4,
      attributes: attributes.map(({ location, offset, width }) => (
        { location, offset: offset * 4, format: `float32x${width}` as VertexFormat }
      )),
    };
    const descriptor = {
      shader: this.cache.shader(program.name, code),
      layouts: groups.map(({ layout }) => layout),
      vertexBuffers: [vertexBuffer, INSTANCE_BUFFER],
      topology: TOPOLOGIES[mesh.topology],
      cull: doubleSided ? "none" : "back",
      frontFace: mirrored ? "cw" : "ccw",
      samples: pass.samples,
      colors: [{ format: pass.format, blend: blended ? OVER : undefined }],
      depth: { format: DEPTH_FORMAT, write: !blended, compare: "greater-equal" },
    } as const;
    return this.cache.once(
      JSON.stringify(descriptor),
      () => this.cache.device.createRenderPipeline({ ...descriptor, label: program.name }),
    );
  }
}
