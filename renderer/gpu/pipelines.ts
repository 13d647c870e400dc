/** Pipelines for the renderer's fixed shaders. Each is compiled once, when it is first needed. */

import type {
  ComputePipelineHandle,
  RenderPipelineDescriptor,
  RenderPipelineHandle,
  ShaderHandle,
  TextureFormat,
} from "../../rhi/mod.ts";
import type { BindGroup } from "./bind_group.ts";
import { KeyedMap } from "./keyed_map.ts";
import { onceFor } from "./once_for.ts";
import type { Scope } from "./scope.ts";

/** What a pipeline must know of the attachments that it draws to. */
export interface TargetFormat {
  readonly colorFormat: TextureFormat | undefined;
  readonly depthFormat: TextureFormat | undefined;
  readonly samples: 1 | 4;
  /** Whether a second colour attachment holds the light, in {@link LIGHT_FORMAT}. */
  readonly isHdr?: boolean;
  /** Whether it is a camera's depth. That leaves out back faces, which a shadow map draws. */
  readonly isPrepass?: boolean;
}

export const LIGHT_FORMAT = "rgba16float";

export function formatParts(format: TargetFormat): unknown[] {
  return [format.colorFormat, format.depthFormat, format.samples, format.isHdr, format.isPrepass];
}

export function colorFormatsOf({ colorFormat, isHdr }: TargetFormat): TextureFormat[] {
  if (!colorFormat) return [];
  return isHdr ? [colorFormat, LIGHT_FORMAT] : [colorFormat];
}

/** For colours that are already multiplied by their alpha. */
export const OVER = {
  color: { src: "one", dst: "one-minus-src-alpha" },
  alpha: { src: "one", dst: "one-minus-src-alpha" },
} as const;

export function compileShader(scope: Scope, label: string, code: string): ShaderHandle {
  return scope.own(scope.device.createShader({ label, source: { kind: "wgsl", code } }));
}

const shaders = onceFor((_root: Scope) => new Map<string, ShaderHandle>());

function sharedShader(root: Scope, label: string, code: string): ShaderHandle {
  const known = shaders(root);
  if (!known.has(code)) known.set(code, compileShader(root, label, code));
  return known.get(code)!;
}

/** An entry point of a compute shader. Its groups must have the same layouts in every call. */
export function computePipeline(
  label: string,
  code: string,
  entry = "compute_main",
): (scope: Scope, groups: readonly BindGroup[]) => ComputePipelineHandle {
  const compiled = new WeakMap<Scope, ComputePipelineHandle>();
  return ({ root }, groups) => {
    if (!compiled.has(root)) {
      const shader = sharedShader(root, label, code);
      const layouts = groups.map(({ layout }) => layout);
      const pipeline = root.device.createComputePipeline({ label, shader, entry, layouts });
      compiled.set(root, root.own(pipeline));
    }
    return compiled.get(root)!;
  };
}

type FixedState = Omit<RenderPipelineDescriptor, "shader" | "layouts" | "samples">;

/** A shader that draws, with a pipeline for each format of target. */
export function renderPipeline(
  label: string,
  code: string,
  stateFor: (format: TargetFormat) => FixedState,
): (scope: Scope, groups: readonly BindGroup[], format: TargetFormat) => RenderPipelineHandle {
  const compiled = onceFor((_root: Scope) =>
    new KeyedMap<TargetFormat, RenderPipelineHandle>(formatParts)
  );
  return ({ root }, groups, format) =>
    compiled(root).obtain(format, () =>
      root.own(root.device.createRenderPipeline({
        ...stateFor(format),
        label,
        shader: sharedShader(root, label, code),
        layouts: groups.map(({ layout }) => layout),
        samples: format.samples,
      })));
}
