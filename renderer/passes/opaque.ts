/** Draws those of a view's opaque and masked objects that the CPU culled. */

import type { DrawnView } from "../frame/drawn_view.ts";
import type { Frame } from "../frame/state.ts";
import { planRuns } from "../world/draws.ts";

export function opaque({ commands }: Frame, { list, context, settings }: DrawnView): void {
  const runs = list.sorted.opaque;
  if (runs.length === 0) return;
  commands.draw(settings.target, settings.viewport, planRuns(list, runs, context));
}
