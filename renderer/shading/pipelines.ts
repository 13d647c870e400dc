import type { BindGroupLayoutHandle, RenderPipelineHandle } from "../../rhi/mod.ts";
import { KeyedMap } from "../gpu/keyed_map.ts";
import { compileShader, formatParts, OVER, type TargetFormat } from "../gpu/pipelines.ts";
import type { Scope } from "../gpu/scope.ts";
import { colorTargets } from "./output.ts";
import { materialShader, type ShaderFeatures } from "./shader.ts";
import { blameUser, checkUserCode } from "./user_code.ts";
import { debugViewOf, type ShaderVariant, variantParts } from "./variant.ts";
import { vertexBuffers } from "./vertex_input.ts";

/** The side of its triangles that a pipeline draws. */
export type Faces = "front" | "back" | "both";

/** Everything that changes a material's pipeline. The rest of it follows from these. */
export interface PipelineKey {
  readonly variant: ShaderVariant;
  readonly faces: Faces;
  readonly format: TargetFormat;
}

const TOPOLOGIES = {
  triangles: "triangle-list",
  lines: "line-list",
  points: "point-list",
} as const;
const CULLED = { front: "back", back: "front", both: "none" } as const;

/** Pipelines are kept for materials that may return, until there are this many. */
const MIN_SWEPT = 256;

interface Compiled {
  readonly key: PipelineKey;
  readonly scope: Scope;
  readonly pipeline: RenderPipelineHandle;
}

/** The pipelines of materials. They belong to what a graph computes, so equal graphs share them. */
export class MaterialPipelines {
  readonly #byKey = new KeyedMap<PipelineKey, Compiled>(({ variant, faces, format }) => [
    faces,
    ...formatParts(format),
    ...variantParts(variant),
  ]);
  #all: Compiled[] = [];
  #sweepAt = MIN_SWEPT;

  constructor(private readonly scope: Scope, private readonly features: ShaderFeatures) {}

  has(key: PipelineKey): boolean {
    return this.#byKey.get(key) !== undefined;
  }

  obtain(
    key: PipelineKey,
    label: string,
    layouts: readonly BindGroupLayoutHandle[],
  ): RenderPipelineHandle {
    return this.#byKey.obtain(key, () => {
      const compiled = this.scope.attempt((scope) => (
        { key, scope, pipeline: compile(scope, key, label, layouts, this.features) }
      ));
      this.#all.push(compiled);
      return compiled;
    }).pipeline;
  }

  /** Once there are many, releases those whose graph's content is not among the wanted. */
  sweep(findWanted: () => ReadonlySet<string>): void {
    if (this.#all.length < this.#sweepAt) return;
    const wanted = findWanted();
    const isWanted = ({ key }: Compiled): boolean => wanted.has(key.variant.ir.content);
    for (const { key, scope } of this.#all.filter((compiled) => !isWanted(compiled))) {
      this.#byKey.delete(key);
      scope.dispose();
    }
    this.#all = this.#all.filter(isWanted);
    this.#sweepAt = Math.max(MIN_SWEPT, 2 * this.#all.length);
  }
}

function compile(
  scope: Scope,
  { variant, faces, format }: PipelineKey,
  label: string,
  layouts: readonly BindGroupLayoutHandle[],
  features: ShaderFeatures,
): RenderPipelineHandle {
  const { ir, isWide, depthOnly, alphaMode } = variant;
  const isWireframe = debugViewOf(variant) === "wireframe";
  const blended = alphaMode === "blend" && !depthOnly && !isWireframe;
  const hasHoles = alphaMode !== "opaque" || ir.discards || ir.layers.has("transmission");
  checkUserCode(scope, ir, label);
  try {
    return scope.own(scope.device.createRenderPipeline({
      label,
      shader: compileShader(scope, label, materialShader(variant, features, format.isHdr)),
      vertexEntry: depthOnly && !hasHoles && !format.isPrepass ? "vertex_depth" : undefined,
      fragmentEntry: depthOnly && hasHoles ? "fragment_depth" : undefined,
      ...isWireframe && features.debugViews!.WIREFRAME_ENTRIES,
      layouts,
      vertexBuffers: vertexBuffers(variant),
      topology: TOPOLOGIES[isWide ? "triangles" : variant.topology],
      cull: CULLED[isWide ? "both" : faces],
      frontFace: variant.mirrored ? "cw" : "ccw",
      samples: format.samples,
      colors: colorTargets(format, blended ? OVER : undefined),
      depth: {
        format: format.depthFormat!,
        write: !blended || variant.part === "solid",
        compare: "greater-equal",
      },
    }));
  } catch (error) {
    throw ir.sources.length > 0 ? blameUser(error, label) : error;
  }
}
