/**
 * Draws a view's glass: its objects with transmission. They all read one copy of the picture so far,
 * so blended objects that lie beyond the nearest of them are drawn first.
 */

import type { Frame } from "../frame/state.ts";
import type { ViewState } from "../frame/view.ts";
import { isGlass } from "../world/batch.ts";
import { planBlended } from "../world/draws.ts";
import type { Run } from "../world/sorted_list.ts";
import { behind } from "./behind.ts";

/** How many of the sorted runs, counted from the farthest, this pass draws. */
export function runsUpToGlass(runs: readonly Run[]): number {
  return runs.findLastIndex(({ batch }) => isGlass(batch)) + 1;
}

export function transmission(frame: Frame, view: ViewState): void {
  const { list, context, settings: { target, viewport } } = view;
  const runs = list.sorted.blended.slice(0, runsUpToGlass(list.sorted.blended));
  const glass = runs.filter(({ batch }) => isGlass(batch));
  if (glass.length === 0) return;
  const beyond = runs.filter(({ batch }) => !isGlass(batch));
  if (beyond.length > 0) frame.commands.draw(target, viewport, planBlended(list, beyond, context));
  behind(frame, view);
  frame.commands.draw(target, viewport, planBlended(list, glass, context));
}
