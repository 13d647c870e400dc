/** Draws a view's blended objects, from far to near. transmission.ts draws those beyond glass. */

import type { DrawnView } from "../frame/drawn_view.ts";
import type { Frame } from "../frame/state.ts";
import { isDepthOnly, planBlended } from "../world/draws.ts";
import { runsUpToGlass } from "./transmission.ts";

export function blended({ commands }: Frame, { list, context, settings }: DrawnView): void {
  const sorted = list.sorted.blended;
  const runs = isDepthOnly(context) ? sorted : sorted.slice(runsUpToGlass(sorted));
  if (runs.length === 0) return;
  commands.draw(settings.target, settings.viewport, planBlended(list, runs, context));
}
