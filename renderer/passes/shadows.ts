/** Draws the shadow maps that some views read, where they are out of date. */

import { groupBy } from "../../scene/group_by.ts";
import type { Frame } from "../frame/state.ts";
import { FAR_DEPTH } from "../frame/targets.ts";
import type { ViewState } from "../frame/view.ts";
import fullScreen from "../gpu/full_screen.wgsl" with { type: "text" };
import { renderPipeline } from "../gpu/pipelines.ts";
import { drawFullScreen } from "../gpu/steps.ts";
import type { ShadowMap } from "../shadows/shadow_map.ts";
import { blended } from "./blended.ts";
import { bundled, newlySeen } from "./bundled.ts";
import { cull } from "./cull.ts";
import { opaque } from "./opaque.ts";

const CUBE_FACES = 6;

const eraserFor = renderPipeline("erase shadow map", fullScreen, (format) => ({
  colors: [],
  depth: { format: format.depthFormat!, write: true, compare: "always" },
}));

export function shadows(frame: Frame, views: readonly ViewState[]): void {
  const outdated = views.flatMap((view) => frame.shadowMaps.get(view) ?? []);
  // Culling comes first and takes one compute pass, except where maps take turns with a pool's indices.
  const takesTurns = ({ list }: ShadowMap): boolean => !list.world.pool.isEmpty;
  for (const map of outdated) if (!takesTurns(map)) cullFirst(frame, map);
  for (const [target, maps] of groupBy(outdated, ({ settings }) => settings.target)) {
    // A clear covers the whole layer, and the other faces of a cube there may still be valid.
    const isWhole = maps[0].tile.width === target.width || maps.length === CUBE_FACES;
    for (const map of maps) {
      if (takesTurns(map)) cullFirst(frame, map);
      if (isWhole && map === maps[0]) frame.commands.clear(target, { depth: FAR_DEPTH });
      if (!isWhole) erase(frame, map);
      bundled(frame, map);
      opaque(frame, map);
      if (map.skipsHidden) newlySeen(frame, map);
      blended(frame, map);
    }
  }
}

function cullFirst(frame: Frame, map: ShadowMap): void {
  cull(frame, map, map.skipsHidden ? "SEEN_BEFORE" : undefined);
}

function erase({ scope, commands }: Frame, { settings: { target, viewport } }: ShadowMap): void {
  commands.draw(target, viewport, drawFullScreen(eraserFor(scope, [], target.format), []));
}
