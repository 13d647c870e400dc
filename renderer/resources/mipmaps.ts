import type { TextureHandle } from "../../rhi/mod.ts";
import { BindGroup, sampler, texture } from "../gpu/bind_group.ts";
import fullScreen from "../gpu/full_screen.wgsl" with { type: "text" };
import { renderPipeline } from "../gpu/pipelines.ts";
import { sharedSampler } from "../gpu/samplers.ts";
import type { Scope } from "../gpu/scope.ts";
import { drawFullScreen, type EncoderStep } from "../gpu/steps.ts";
import code from "./mipmaps.wgsl" with { type: "text" };

const label = "mipmap";

const [plainPipeline, pipelineByAlpha] = ["fragment_main", "fragment_by_alpha"].map((
  fragmentEntry,
) =>
  renderPipeline(label, fullScreen + code, ({ colorFormat }) => (
    { fragmentEntry, colors: [{ format: colorFormat! }] }
  ))
);

/**
 * A step that fills every level of a texture from its first. It is valid for as long as `scope`.
 * With `byAlpha`, colours are weighted by their alpha.
 */
export function planMipmaps(scope: Scope, handle: TextureHandle, byAlpha = false): EncoderStep {
  const { format, mipLevels } = scope.device.describeTexture(handle);
  if (mipLevels === 1) return () => {};
  const bilinear = sharedSampler(scope, { label, minFilter: "linear", magFilter: "linear" });
  const levels = Array.from(
    { length: mipLevels },
    (_, baseMip) => scope.createView(handle, { baseMip, mipCount: 1 }),
  );
  const sources = levels.slice(0, -1).map((view) =>
    new BindGroup(scope, label, ["fragment"], () => [texture(view), sampler(bilinear)])
  );
  const target = { colorFormat: format, depthFormat: undefined, samples: 1 } as const;
  const pipeline = (byAlpha ? pipelineByAlpha : plainPipeline)(scope, [sources[0]], target);
  const draws = sources.map((source) => drawFullScreen(pipeline, [source]));
  return (encoder) => {
    draws.forEach((draw, level) => {
      const colors = [{ view: levels[level + 1], clear: [0, 0, 0, 0] as const }];
      encoder.renderPass({ label, colors }, draw);
    });
  };
}
