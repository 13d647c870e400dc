import type { BlendState, RenderPipelineHandle, ShaderHandle, VertexFormat } from "../rhi/mod.ts";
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

/** For colours that are already multiplied by their alpha. */
export const OVER: BlendState = {
  color: { src: "one", dst: "one-minus-src-alpha" },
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

/** The side of its triangles that a pipeline draws. */
export type Faces = "front" | "back" | "both";

const CULLED = { front: "back", back: "front", both: "none" } as const;
/** Pipelines are kept for materials that may return, until there are this many. */
const LEAST_SWEPT = 256;

interface Compiled {
  readonly shader: ShaderHandle;
  readonly pipeline: RenderPipelineHandle;
}

/** Render pipelines. They belong to a program's code, so equal graphs share them. */
export class Pipelines {
  readonly #byContent = new Map<string, Compiled>();
  // Shortcuts, since working out the content takes a shader's whole text.
  readonly #byBatch = new WeakMap<Batch, Map<string, Compiled>>();
  #byProgram = new WeakMap<object, Map<string, Compiled>>();
  #sweepAt = LEAST_SWEPT;

  constructor(private readonly cache: GpuCache) {}

  for(
    batch: Batch,
    pass: PassState,
    groups: readonly Group[],
    faces: Faces = batch.style.doubleSided ? "both" : "front",
  ): RenderPipelineHandle {
    const use = `${pass.key} ${faces}`;
    return remember(this.#byBatch, batch, use, () => {
      const { mesh, mirrored, style: { program, alphaMode, doubleSided } } = batch;
      const variant = [use, vertexLayout(mesh), mesh.topology, mirrored, alphaMode, doubleSided];
      const compile = (): Compiled => this.#compile(batch, pass, groups, faces);
      return remember(this.#byProgram, program, JSON.stringify(variant), compile);
    }).pipeline;
  }

  /** Once there are many, releases those that none of `batches` has used. */
  sweep(batches: readonly (Batch | undefined)[]): void {
    if (this.#byContent.size < this.#sweepAt) return;
    this.#keepOnly(
      batches.flatMap((batch) => [...batch && this.#byBatch.get(batch)?.values() || []]),
    );
    this.#sweepAt = Math.max(LEAST_SWEPT, 2 * this.#byContent.size);
  }

  dispose(): void {
    this.#keepOnly([]);
  }

  #keepOnly(wanted: Compiled[]): void {
    const kept = new Set(wanted);
    this.#byProgram = new WeakMap();
    for (const [content, compiled] of this.#byContent) {
      if (kept.has(compiled)) continue;
      this.cache.device.release(compiled.pipeline);
      this.cache.device.release(compiled.shader);
      this.#byContent.delete(content);
    }
  }

  #compile(batch: Batch, pass: PassState, groups: readonly Group[], faces: Faces): Compiled {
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
      layouts: groups.map(({ layout }) => layout),
      vertexBuffers: [vertexBuffer, INSTANCE_BUFFER],
      topology: TOPOLOGIES[mesh.topology],
      cull: CULLED[faces],
      frontFace: mirrored ? "cw" : "ccw",
      samples: pass.samples,
      colors: [{ format: pass.format, blend: blended ? OVER : undefined }],
      depth: { format: DEPTH_FORMAT, write: !blended, compare: "greater-equal" },
    } as const;
    const content = JSON.stringify(descriptor) + code, known = this.#byContent.get(content);
    if (known) return known;
    const { device } = this.cache, label = program.name;
    const shader = device.createShader({ label, source: { kind: "wgsl", code } });
    try {
      const pipeline = device.createRenderPipeline({ ...descriptor, label, shader });
      this.#byContent.set(content, { shader, pipeline });
      return this.#byContent.get(content)!;
    } catch (error) {
      device.release(shader);
      throw error;
    }
  }
}

function remember<Owner extends object>(
  memory: WeakMap<Owner, Map<string, Compiled>>,
  owner: Owner,
  key: string,
  create: () => Compiled,
): Compiled {
  const known = memory.get(owner) ?? new Map<string, Compiled>();
  if (!known.has(key)) memory.set(owner, known.set(key, create()));
  return known.get(key)!;
}
