/**
 * Copies a view's opaque picture and its background to `textures.behind`, with mipmaps, for glass to
 * show. Its colours are exposed light, so a material divides them by `view.exposure`. Alpha is the
 * coverage, which is below 1 only where the background is transparent.
 */

import type { Frame } from "../frame/state.ts";
import type { Scratch } from "../frame/target_pool.ts";
import { levelTarget } from "../frame/targets.ts";
import type { ViewState } from "../frame/view.ts";
import { drawFullScreen } from "../gpu/full_screen.ts";
import { onceFor } from "../gpu/once_for.ts";
import { planMipmaps } from "../resources/mipmaps.ts";
import code from "./behind.wgsl" with { type: "text" };
import { hdrReader } from "./hdr_source.ts";

const copier = hdrReader("behind", code, (format) => ({
  colors: [{ format: format.colorFormat! }],
}));

const planOf = onceFor((copy: Scratch) => ({
  target: levelTarget(copy, 0),
  drawMipmaps: planMipmaps(copy.scope, copy.texture),
}));

export function behind({ commands }: Frame, view: ViewState): void {
  const { textures, viewport } = view.settings;
  if (!textures.behind) return;
  const { target, drawMipmaps } = planOf(textures.behind);
  const { pipeline, groups } = copier(view, target.format);
  commands.clear(target, { color: [0, 0, 0, 0] });
  commands.draw(target, viewport, drawFullScreen(pipeline, groups));
  commands.encode(drawMipmaps);
}
