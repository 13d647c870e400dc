/**
 * Draws a view's glass: its objects with transmission. They all read one copy of the picture so far,
 * so blended objects that lie beyond the nearest of them are drawn first.
 */

import type { Frame } from "../frame/state.ts";
import type { ViewState } from "../frame/view.ts";
import { imagePass, imagesOf } from "../gpu/image_pass.ts";
import { isGlass } from "../world/batch.ts";
import { planBlended } from "../world/draws.ts";
import behindCode from "./behind.wgsl" with { type: "text" };
import { runsUpToGlass } from "./blended.ts";
import { hdrReader } from "./hdr_source.ts";

/** One mip level, from the level above. */
const HALVE = `
@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;
fn texel_at(texel: vec2u, uv: vec2f) -> vec4f { return textureSampleLevel(larger, bilinear, uv, 0.0); }
`;

const copy = hdrReader("behind", behindCode);
const halve = imagePass("behind", HALVE);

export function transmission(frame: Frame, view: ViewState): void {
  const { list, context, settings: { target, viewport } } = view;
  const runs = list.sorted.blended.slice(0, runsUpToGlass(list.sorted.blended));
  const glass = runs.filter(({ batch }) => isGlass(batch));
  if (glass.length === 0) return;
  const beyond = runs.filter(({ batch }) => !isGlass(batch));
  if (beyond.length > 0) frame.commands.draw(target, viewport, planBlended(list, beyond, context));
  copyBehind(frame, view);
  frame.commands.draw(target, viewport, planBlended(list, glass, context));
}

/**
 * Copies the picture so far and its background to `textures.behind`, with mipmaps. Its colours are
 * exposed light, so a material divides them by `view.exposure`. Alpha is the coverage, which is
 * below 1 only where the background is transparent.
 */
function copyBehind({ scope, commands }: Frame, view: ViewState): void {
  const { textures } = view.settings;
  if (!textures.behind) return;
  const levels = imagesOf(textures.behind);
  commands.compute(copy(view, levels[0]));
  for (let level = 1; level < levels.length; level++) {
    commands.compute(halve(scope, [levels[level - 1].input], levels[level]));
  }
}
