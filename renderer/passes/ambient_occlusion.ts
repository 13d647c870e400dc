/**
 * Works out, before a view's objects are shaded, how much of the environment each can see. Lit
 * materials read the result, so it darkens ambient light alone and needs no HDR target.
 */

import { mat4 } from "../../scene/mod.ts";
import { ATLAS_WGSL } from "../environment/atlas.ts";
import type { Frame } from "../frame/state.ts";
import type { Scratch } from "../frame/target_pool.ts";
import { DEPTH_FORMAT, levelTarget } from "../frame/targets.ts";
import type { ViewState } from "../frame/view.ts";
import { type BindGroup, texture, uniform } from "../gpu/bind_group.ts";
import { changingGroup } from "../gpu/changing_group.ts";
import { drawFullScreen } from "../gpu/full_screen.ts";
import fullScreen from "../gpu/full_screen.wgsl" with { type: "text" };
import { onceFor } from "../gpu/once_for.ts";
import { renderPipeline } from "../gpu/pipelines.ts";
import { struct } from "../gpu/struct.ts";
import { UniformBuffer } from "../gpu/uniform_buffer.ts";
import { LIGHTING, VIEW } from "../shading/structs.ts";
import type { DrawContext } from "../world/draws.ts";
import code from "./ambient_occlusion.wgsl" with { type: "text" };
import blurCode from "./occlusion_blur.wgsl" with { type: "text" };
import { opaque } from "./opaque.ts";

const label = "ambient occlusion";
const SEARCH = struct("Search", { clip_to_relative: "mat4x4f" });
const DEPTH_ONLY = {
  colorFormat: undefined,
  depthFormat: DEPTH_FORMAT,
  samples: 1,
  isPrepass: true,
} as const;

const [searchPipeline, blurPipeline] = [SEARCH.wgsl + ATLAS_WGSL + code, blurCode].map((body) =>
  renderPipeline(label, VIEW.wgsl + LIGHTING.wgsl + fullScreen + body, (format) => (
    { colors: [{ format: format.colorFormat! }] }
  ))
);

const searchGroup = changingGroup<ViewState>(label);
const blurGroup = changingGroup<ViewState>(label);
const targetOf = onceFor((scratch: Scratch) => levelTarget(scratch, 0));
const uniformsOf = onceFor(({ scope }: ViewState) => new UniformBuffer(scope, label, [SEARCH]));
const prepassOf = onceFor(({ context }: ViewState): DrawContext => ({
  ...context,
  format: DEPTH_ONLY,
  lighting: { environment: false, shadows: false },
  lightGroup: undefined,
}));

export function ambientOcclusion(frame: Frame, view: ViewState): void {
  const { occluders, noisyOcclusion, occlusion } = view.settings.textures;
  if (!occluders || !noisyOcclusion || !occlusion) return;
  drawOccluders(frame, view, occluders);

  const uniforms = uniformsOf(view);
  uniforms.parts[0].floats.set(mat4.invert([...view.frustum.matrix])!);
  uniforms.upload();
  const fill = (result: Scratch, pipelineFor: typeof blurPipeline, source: BindGroup): void => {
    const target = targetOf(result);
    const groups = [view.group, source, view.lights.environmentGroup];
    const pipeline = pipelineFor(frame.scope, groups, target.format);
    frame.commands.clear(target, { color: [0, 0, 0, 0] });
    frame.commands.draw(target, undefined, drawFullScreen(pipeline, groups));
  };
  const depths = texture(occluders.view, { sampleType: "depth" });
  const noisy = texture(noisyOcclusion.view, { sampleType: "unfilterable-float" });
  fill(
    noisyOcclusion,
    searchPipeline,
    searchGroup(view, [uniform(uniforms.parts[0].range), depths]),
  );
  fill(occlusion, blurPipeline, blurGroup(view, [noisy]));
}

function drawOccluders(frame: Frame, view: ViewState, depth: Scratch): void {
  const { width, height } = frame.scope.device.describeTexture(depth.texture);
  const target = {
    width,
    height,
    format: DEPTH_ONLY,
    color: undefined,
    depth: depth.view,
    keepsDepth: true,
  };
  const { frustum, list, group } = view;
  const settings = { target, viewport: { x: 0, y: 0, width, height } };
  frame.commands.clear(target, { depth: 0 });
  opaque(frame, { frustum, list, group, context: prepassOf(view), settings });
}
