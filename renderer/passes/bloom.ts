/**
 * Spreads a view's light as a lens does: evenly among blurs that double in width. There is no
 * threshold, so it makes no light, and only what is far brighter than its surroundings glows.
 */

import type { Frame } from "../frame/state.ts";
import type { ViewState } from "../frame/view.ts";
import type { ViewTextures } from "../frame/view_targets.ts";
import { type Image, imagePass, imagesOf } from "../gpu/image_pass.ts";
import code from "./bloom.wgsl" with { type: "text" };
import sourceCode from "./bloom_source.wgsl" with { type: "text" };
import { hdrReader } from "./hdr_source.ts";

/** A level of the bloom is the one above it, blurred. */
const DOWN = "fn texel_at(texel: vec2u, uv: vec2f) -> vec4f { return blurred(uv); }\n";
/** Adds the sum of all coarser levels to one level. */
const UP = `
@group(1) @binding(0) var level: texture_2d<f32>;
fn texel_at(texel: vec2u, uv: vec2f) -> vec4f { return textureLoad(level, texel, 0) + blurred(uv); }
`;

const firstLevel = hdrReader("bloom", sourceCode);
const down = imagePass("bloom", code + DOWN);
const up = imagePass("bloom", code + UP);

/** The sum of a level and all coarser ones. Its colour is to be divided by its alpha. */
export function bloomFrom({ bloom, bloomSums }: ViewTextures, level: number): Image {
  const levels = imagesOf(bloom!);
  return level === levels.length - 1 ? levels[level] : imagesOf(bloomSums!)[level];
}

export function bloom({ scope, commands }: Frame, view: ViewState): void {
  const { textures } = view.settings;
  if (!textures.bloom) return;
  const levels = imagesOf(textures.bloom);
  commands.compute(firstLevel(view, levels[0]));
  for (let level = 1; level < levels.length; level++) {
    commands.compute(down(scope, [levels[level - 1].input], levels[level]));
  }
  for (let level = levels.length - 2; level >= 0; level--) {
    const groups = [bloomFrom(textures, level + 1).input, levels[level].input];
    commands.compute(up(scope, groups, bloomFrom(textures, level)));
  }
}
