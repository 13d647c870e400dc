/**
 * Works out, before a view's objects are shaded, how much of the environment each can see. Lit
 * materials read the result, so it darkens ambient light alone and needs no HDR target.
 */

import { mat4 } from "../../scene/mod.ts";
import { ATLAS_WGSL } from "../environment/atlas.ts";
import type { Frame } from "../frame/state.ts";
import type { Scratch } from "../frame/target_pool.ts";
import { DEPTH_FORMAT, FAR_DEPTH } from "../frame/targets.ts";
import type { ViewState } from "../frame/view.ts";
import {
  type BindGroup,
  type Bindings,
  changingGroup,
  texture,
  uniform,
} from "../gpu/bind_group.ts";
import { type ImagePass, imagePass, imagesOf } from "../gpu/image_pass.ts";
import { onceFor } from "../gpu/once_for.ts";
import { struct } from "../gpu/struct.ts";
import { UniformBuffer } from "../gpu/uniform_buffer.ts";
import { LIGHTING, VIEW } from "../shading/structs.ts";
import type { DrawContext } from "../world/draws.ts";
import code from "./ambient_occlusion.wgsl" with { type: "text" };
import blurCode from "./ambient_occlusion_blur.wgsl" with { type: "text" };
import { bundled, newlySeen } from "./bundled.ts";
import { cull } from "./cull.ts";
import { opaque } from "./opaque.ts";

const label = "ambient occlusion";
const SEARCH = struct("Search", { clip_to_relative: "mat4x4f" });
const DEPTH_ONLY = {
  colorFormat: undefined,
  depthFormat: DEPTH_FORMAT,
  samples: 1,
  isPrepass: true,
} as const;

const blurOf = (radius: number, stride: number): string =>
  `const RADIUS = ${radius};\nconst STRIDE = ${stride};\n${blurCode}`;

/** The first blur removes the search's pattern, and the second the differences between its blocks. */
const SHADERS = [SEARCH.wgsl + ATLAS_WGSL + code, blurOf(2, 1), blurOf(1, 4)];
const [search, firstBlur, secondBlur] = SHADERS.map((body) =>
  imagePass(label, VIEW.wgsl + LIGHTING.wgsl + body)
);

const searchGroup = changingGroup<ViewState>(label, ["compute"]);
const firstBlurGroup = changingGroup<ViewState>(label, ["compute"]);
const secondBlurGroup = changingGroup<ViewState>(label, ["compute"]);
const uniformsOf = onceFor(({ scope }: ViewState) => new UniformBuffer(scope, label, [SEARCH]));
const prepassOf = onceFor(({ context }: ViewState): DrawContext => ({
  ...context,
  format: DEPTH_ONLY,
  lighting: { environment: false, shadows: false },
  lightGroup: undefined,
}));

export function ambientOcclusion(frame: Frame, view: ViewState): void {
  const { occluders, halfBlurred, ambientOcclusion: result } = view.settings.textures;
  if (!occluders || !halfBlurred || !result) return;
  drawOccluders(frame, view, occluders);

  const uniforms = uniformsOf(view);
  uniforms.parts[0].floats.set(mat4.invert([...view.frustum.matrix])!, SEARCH.at.clip_to_relative);
  uniforms.upload();
  const fill = (to: Scratch, pass: ImagePass, source: BindGroup): void => {
    const groups = [view.group, source, view.lights.environmentGroup];
    frame.commands.compute(pass(frame.scope, groups, imagesOf(to)[0]));
  };
  const depths = texture(occluders.view, { sampleType: "depth" });
  const how = { sampleType: "unfilterable-float" } as const;
  const read = (source: Scratch): Bindings => [texture(source.view, how)];
  fill(result, search, searchGroup(view, [uniform(uniforms.parts[0].range), depths]));
  fill(halfBlurred, firstBlur, firstBlurGroup(view, read(result)));
  fill(result, secondBlur, secondBlurGroup(view, read(halfBlurred)));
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
  const prepass = { frustum, list, group, context: prepassOf(view), settings };
  if (view.skipsHidden) cull(frame, prepass, "SEEN_BEFORE");
  frame.commands.clear(target, { depth: FAR_DEPTH });
  bundled(frame, prepass);
  opaque(frame, prepass);
  if (view.skipsHidden) newlySeen(frame, prepass);
}
