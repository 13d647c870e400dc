/**
 * Copies a view's opaque picture and its background to `textures.behind`, with mipmaps, for glass to
 * show. Its colours are exposed light, so a material divides them by `view.exposure`. Alpha is the
 * coverage, which is below 1 only where the background is transparent.
 */

import type { Frame } from "../frame/state.ts";
import type { ViewState } from "../frame/view.ts";
import { imagePass, imagesOf } from "../gpu/image_pass.ts";
import code from "./behind.wgsl" with { type: "text" };
import levelCode from "./behind_level.wgsl" with { type: "text" };
import { hdrReader } from "./hdr_source.ts";

const copy = hdrReader("behind", code);
const halve = imagePass("behind", levelCode);

export function behind({ scope, commands }: Frame, view: ViewState): void {
  const { textures } = view.settings;
  if (!textures.behind) return;
  const levels = imagesOf(textures.behind);
  commands.compute(copy(view, levels[0]));
  for (let level = 1; level < levels.length; level++) {
    commands.compute(halve(scope, [levels[level - 1].input], levels[level]));
  }
}
