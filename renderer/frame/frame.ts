/**
 * The frame, top to bottom. To add a pass, add a file to `passes/` and a line here. A pass that
 * belongs to a feature comes through `features/`, so that an app without it never loads it.
 */

import type { Features } from "../features/all.ts";
import { backdrop, emptyBackdrop } from "../passes/backdrop.ts";
import { blended } from "../passes/blended.ts";
import { opaque } from "../passes/opaque.ts";
import { publish } from "../passes/publish.ts";
import { writeRecords } from "../passes/write_records.ts";
import type { Frame } from "./state.ts";
import type { ViewState } from "./view.ts";

export function planFrame(frame: Frame, features: Features): void {
  const { deformation, largeWorlds, overlays, shadows, userPasses } = features;
  for (const world of frame.worlds) {
    if (world.isSmall) writeRecords(world);
    else largeWorlds!.upload(frame, world);
  }
  for (const world of frame.worlds) deformation?.pose(frame, world);
  for (const world of frame.worlds) deformation?.deform(frame, world);
  userPasses?.before(frame);
  for (const texture of frame.textures) {
    shadows?.drawMaps(frame, [texture.view]);
    planView(frame, texture.view, features);
    publish(frame, texture);
  }
  // After the render textures, since a caster's outline may come from one.
  shadows?.drawMaps(frame, frame.views);
  for (const view of frame.views) {
    planView(frame, view, features);
    userPasses?.scene(frame, view);
  }
  if (frame.views.length === 0) emptyBackdrop(frame);
  userPasses?.post(frame);
  overlays?.overlay(frame);
}

function planView(frame: Frame, view: ViewState, features: Features): void {
  const { ambientOcclusion, hdr, largeWorlds, lighting } = features;
  if (!view.skipsHidden) largeWorlds?.cull(frame, view);
  lighting?.cluster(frame, view);
  ambientOcclusion?.ambientOcclusion(frame, view);
  // Ambient occlusion culls in two phases too, into the same buffers, so this must come after it.
  if (view.skipsHidden) largeWorlds?.cull(frame, view, "SEEN_BEFORE");
  backdrop(frame, view);
  largeWorlds?.bundled(frame, view);
  opaque(frame, view);
  if (view.skipsHidden) largeWorlds?.newlySeen(frame, view);
  lighting?.sky(frame, view);
  hdr?.transmission(frame, view);
  blended(frame, view);
  hdr?.bloom(frame, view);
  hdr?.toneMap(frame, view);
}
