/**
 * Fills images with compute shaders. Any number of them share one GPU pass, and on some GPUs only a
 * few of the cores can run a fragment shader.
 */

import type { TextureFormat, TextureHandle } from "../../rhi/mod.ts";
import { BindGroup, sampler, texture } from "./bind_group.ts";
import code from "./image_pass.wgsl" with { type: "text" };
import { onceFor } from "./once_for.ts";
import { computePipeline } from "./pipelines.ts";
import { sharedSampler } from "./samplers.ts";
import type { Scope } from "./scope.ts";
import { type ComputeStep, dispatch } from "./steps.ts";
import { constants } from "./struct.ts";

const TILE = 8;

/** One mip level of a texture that has the usages "storage" and "sampled". */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly format: TextureFormat;
  /** For a shader that fills it. */
  readonly output: BindGroup;
  /** For one that samples it: the texture, and a bilinear sampler. */
  readonly input: BindGroup;
}

export const imagesOf = onceFor(
  (owner: { readonly scope: Scope; readonly texture: TextureHandle }) => {
    const { scope } = owner;
    const { label, width, height, format, mipLevels } = scope.device.describeTexture(owner.texture);
    const filters = { minFilter: "linear", magFilter: "linear" } as const;
    const edges = { addressU: "clamp-to-edge", addressV: "clamp-to-edge" } as const;
    return Array.from({ length: mipLevels }, (_, baseMip): Image => {
      const view = scope.createView(owner.texture, { baseMip, mipCount: 1 });
      return {
        width: Math.max(1, width >> baseMip),
        height: Math.max(1, height >> baseMip),
        format,
        output: new BindGroup(scope, label, ["compute"], () => [
          { kind: "storage-texture", format, resource: { view } },
        ]),
        input: new BindGroup(scope, label, ["compute", "fragment"], () => [
          texture(view),
          sampler(sharedSampler(scope, { label: "bilinear", ...filters, ...edges })),
        ]),
      };
    });
  },
);

export type ImagePass = (scope: Scope, groups: readonly BindGroup[], image: Image) => ComputeStep;

/** `body` declares `texel_at`. Every call must give the same kinds of group, and the same format. */
export function imagePass(label: string, body: string): ImagePass {
  let pipelineFor: ReturnType<typeof computePipeline> | undefined;
  return (scope, groups, { width, height, format, output }) => {
    pipelineFor ??= computePipeline(
      label,
      `@group(${groups.length}) @binding(0) var image: texture_storage_2d<${format}, write>;\n` +
        constants({ TILE }) + body + code,
    );
    const all = [...groups, output];
    const pipeline = pipelineFor(scope, all);
    return dispatch(pipeline, all, Math.ceil(width / TILE), Math.ceil(height / TILE));
  };
}
