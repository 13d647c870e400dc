/** Draws a view's blended objects, from far to near. */

import type { DrawnView } from "../frame/drawn_view.ts";
import type { Frame } from "../frame/state.ts";
import { planRuns } from "../world/draws.ts";

export function blended({ commands }: Frame, { list, context, settings }: DrawnView): void {
  const runs = list.sorted.blended;
  if (runs.length === 0) return;
  commands.draw(settings.target, settings.viewport, planRuns(list, runs, context));
}
