/** Draws a view's opaque and masked objects. */

import type { DrawnView } from "../frame/drawn_view.ts";
import type { Frame } from "../frame/state.ts";
import { onceFor } from "../gpu/once_for.ts";
import { Bundles } from "../world/bundles.ts";
import type { DrawList } from "../world/draw_list.ts";
import { type DrawContext, planRuns } from "../world/draws.ts";
import { cull } from "./cull.ts";
import { depthPyramid } from "./occlusion.ts";

const bundlesOf = onceFor((list: DrawList) =>
  onceFor((context: DrawContext) => new Bundles(list, context))
);

export function opaque(frame: Frame, view: DrawnView): void {
  const { list, context, settings: { target, viewport } } = view;
  culledOnGpu(frame, view);
  const runs = list.sorted.opaque;
  if (runs.length > 0) frame.commands.draw(target, viewport, planRuns(list, runs, context));
}

/** The second phase of occlusion culling: draws what the first left out, unless it is hidden. */
export function newlySeen(frame: Frame, view: DrawnView): void {
  depthPyramid(frame, view);
  cull(frame, view, "NEWLY_SEEN");
  culledOnGpu(frame, view);
}

/** Draws what the latest culling pass let through. */
function culledOnGpu({ commands }: Frame, { list, context, settings }: DrawnView): void {
  if (!list.world.isCulledOnGpu) return;
  const bundles = bundlesOf(list)(context).current();
  commands.draw(settings.target, settings.viewport, (pass) => {
    for (const bundle of bundles) pass.drawBundle(bundle);
  });
}
