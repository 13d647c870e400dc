/**
 * Spreads a view's light as a lens does: evenly among blurs that double in width. There is no
 * threshold, so it makes no light, and only what is far brighter than its surroundings glows.
 */

import type { Frame } from "../frame/state.ts";
import type { Scratch } from "../frame/target_pool.ts";
import { levelTarget } from "../frame/targets.ts";
import type { ViewState } from "../frame/view.ts";
import { BindGroup, sampler, texture } from "../gpu/bind_group.ts";
import { drawFullScreen } from "../gpu/full_screen.ts";
import fullScreen from "../gpu/full_screen.wgsl" with { type: "text" };
import { onceFor } from "../gpu/once_for.ts";
import { LIGHT_FORMAT, renderPipeline } from "../gpu/pipelines.ts";
import { sharedSampler } from "../gpu/samplers.ts";
import code from "./bloom.wgsl" with { type: "text" };
import sourceCode from "./bloom_source.wgsl" with { type: "text" };
import { hdrReader } from "./hdr_source.ts";

const label = "bloom";
const SUM = { src: "one", dst: "one" } as const;
const CLEAR = { color: [0, 0, 0, 0] } as const;

const firstLevel = hdrReader(label, sourceCode, () => ({ colors: [{ format: LIGHT_FORMAT }] }));
const addBlurred = renderPipeline(label, fullScreen + code, () => ({
  colors: [{ format: LIGHT_FORMAT, blend: { color: SUM, alpha: SUM } }],
}));

const levelsOf = onceFor((pyramid: Scratch) => {
  const { scope } = pyramid;
  const bilinear = sharedSampler(scope, {
    label,
    minFilter: "linear",
    magFilter: "linear",
    addressU: "clamp-to-edge",
    addressV: "clamp-to-edge",
  });
  return Array.from(
    { length: scope.device.describeTexture(pyramid.texture).mipLevels },
    (_, mip) => {
      const target = levelTarget(pyramid, mip);
      const bindings = [texture(target.color!), sampler(bilinear)];
      return { target, group: new BindGroup(scope, label, ["fragment"], () => bindings) };
    },
  );
});

/** The finished bloom and a sampler. Its colour is to be divided by its alpha. */
export function bloomGroup(pyramid: Scratch): BindGroup {
  return levelsOf(pyramid)[0].group;
}

export function bloom({ scope, commands }: Frame, view: ViewState): void {
  const pyramid = view.settings.textures.bloom;
  if (!pyramid) return;
  const levels = levelsOf(pyramid);
  const { format } = levels[0].target;
  const blur = (from: number, to: number): void => {
    const groups = [levels[from].group];
    const step = drawFullScreen(addBlurred(scope, groups, format), groups);
    commands.draw(levels[to].target, undefined, step);
  };
  const { pipeline, groups } = firstLevel(view, format);
  commands.clear(levels[0].target, CLEAR);
  commands.draw(levels[0].target, undefined, drawFullScreen(pipeline, groups));
  for (let level = 1; level < levels.length; level++) {
    commands.clear(levels[level].target, CLEAR);
    blur(level - 1, level);
  }
  for (let level = levels.length - 1; level > 0; level--) blur(level, level - 1);
}
