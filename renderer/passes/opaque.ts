/** Draws a view's opaque and masked objects. */

import type { DrawnView } from "../frame/drawn_view.ts";
import type { Frame } from "../frame/state.ts";
import { onceFor } from "../gpu/once_for.ts";
import { Bundles } from "../world/bundles.ts";
import type { DrawList } from "../world/draw_list.ts";
import { type DrawContext, planRuns } from "../world/draws.ts";

const bundlesOf = onceFor((list: DrawList) =>
  onceFor((context: DrawContext) => new Bundles(list, context))
);

export function opaque(frame: Frame, view: DrawnView): void {
  const { list, context, settings: { target, viewport } } = view;
  culledOnGpu(frame, view);
  const runs = list.sorted.opaque;
  if (runs.length > 0) frame.commands.draw(target, viewport, planRuns(list, runs, context));
}

/** Draws what the latest culling pass let through. */
export function culledOnGpu({ commands }: Frame, { list, context, settings }: DrawnView): void {
  if (!list.world.isCulledOnGpu) return;
  const bundles = bundlesOf(list)(context).current();
  commands.draw(settings.target, settings.viewport, (pass) => {
    for (const bundle of bundles) pass.drawBundle(bundle);
  });
}
