/** Draws those of a view's opaque and masked objects that the GPU culled. */

import type { DrawnView } from "../frame/drawn_view.ts";
import type { Frame } from "../frame/state.ts";
import { onceFor } from "../gpu/once_for.ts";
import { Bundles } from "../world/bundles.ts";
import type { DrawList } from "../world/draw_list.ts";
import type { DrawContext } from "../world/draws.ts";
import { cull } from "./cull.ts";
import { depthPyramid } from "./occlusion.ts";

const bundlesOf = onceFor((list: DrawList) =>
  onceFor((context: DrawContext) => new Bundles(list, context))
);

/** Draws what the latest culling pass let through. */
export function bundled({ commands }: Frame, { list, context, settings }: DrawnView): void {
  if (!list.world.isCulledOnGpu) return;
  const bundles = bundlesOf(list)(context).current();
  commands.draw(settings.target, settings.viewport, (pass) => {
    for (const bundle of bundles) pass.drawBundle(bundle);
  });
}

/** The second phase of occlusion culling: draws what the first left out, unless it is hidden. */
export function newlySeen(frame: Frame, view: DrawnView): void {
  depthPyramid(frame, view);
  cull(frame, view, "NEWLY_SEEN");
  bundled(frame, view);
}
