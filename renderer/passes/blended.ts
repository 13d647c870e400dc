/** Draws a view's blended objects, from far to near. transmission.ts draws those beyond glass. */

import type { DrawnView } from "../frame/drawn_view.ts";
import type { Frame } from "../frame/state.ts";
import { isGlass } from "../world/batch.ts";
import { isDepthOnly, planBlended } from "../world/draws.ts";
import type { Run } from "../world/sorted_list.ts";

export function blended({ commands }: Frame, { list, context, settings }: DrawnView): void {
  const sorted = list.sorted.blended;
  const runs = isDepthOnly(context) ? sorted : sorted.slice(runsUpToGlass(sorted));
  if (runs.length === 0) return;
  commands.draw(settings.target, settings.viewport, planBlended(list, runs, context));
}

/** How many of the sorted runs, counted from the farthest, transmission.ts draws. */
export function runsUpToGlass(runs: readonly Run[]): number {
  return runs.findLastIndex(({ batch }) => isGlass(batch)) + 1;
}
