/** Draws a view's blended objects, from far to near. */

import type { Frame } from "../frame/state.ts";
import type { ViewState } from "../frame/view.ts";
import { planRuns } from "../world/draws.ts";

export function blended({ commands }: Frame, { list, context, settings }: ViewState): void {
  const runs = list.sorted.blended;
  if (runs.length === 0) return;
  commands.draw(settings.target, settings.viewport, planRuns(list, runs, context));
}
