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

export function opaque({ commands }: Frame, { list, context, settings }: DrawnView): void {
  const { target, viewport } = settings;
  if (list.world.isCulledOnGpu) {
    const bundles = bundlesOf(list)(context).current();
    commands.draw(target, viewport, (pass) => {
      for (const bundle of bundles) pass.drawBundle(bundle);
    });
  }
  const runs = list.sorted.opaque;
  if (runs.length > 0) commands.draw(target, viewport, planRuns(list, runs, context));
}
