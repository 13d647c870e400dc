/** The frame, top to bottom. To add a pass, add a file to `passes/` and a line here. */

import { ambientOcclusion } from "../passes/ambient_occlusion.ts";
import { backdrop, emptyBackdrop } from "../passes/backdrop.ts";
import { blended } from "../passes/blended.ts";
import { bloom } from "../passes/bloom.ts";
import { cluster } from "../passes/cluster.ts";
import { cull } from "../passes/cull.ts";
import { deform } from "../passes/deform.ts";
import { newlySeen, opaque } from "../passes/opaque.ts";
import { overlay } from "../passes/overlay.ts";
import { pose } from "../passes/pose.ts";
import { publish } from "../passes/publish.ts";
import { shadows } from "../passes/shadows.ts";
import { sky } from "../passes/sky.ts";
import { toneMap } from "../passes/tone_map.ts";
import { transmission } from "../passes/transmission.ts";
import { upload } from "../passes/upload.ts";
import { userBefore, userPost, userScene } from "../passes/user.ts";
import type { Frame } from "./state.ts";
import type { ViewState } from "./view.ts";

export function planFrame(frame: Frame): void {
  for (const world of frame.worlds) upload(frame, world);
  for (const world of frame.worlds) pose(frame, world);
  for (const world of frame.worlds) deform(frame, world);
  userBefore(frame);
  for (const texture of frame.textures) {
    shadows(frame, [texture.view]);
    planView(frame, texture.view);
    publish(frame, texture);
  }
  // After the render textures, since a caster's outline may come from one.
  shadows(frame, frame.views);
  for (const view of frame.views) {
    planView(frame, view);
    userScene(frame, view);
  }
  if (frame.views.length === 0) emptyBackdrop(frame);
  userPost(frame);
  overlay(frame);
}

function planView(frame: Frame, view: ViewState): void {
  if (!view.skipsHidden) cull(frame, view);
  cluster(frame, view);
  ambientOcclusion(frame, view);
  // Ambient occlusion culls in two phases too, into the same buffers, so this must come after it.
  if (view.skipsHidden) cull(frame, view, "SEEN_BEFORE");
  backdrop(frame, view);
  opaque(frame, view);
  if (view.skipsHidden) newlySeen(frame, view);
  sky(frame, view);
  transmission(frame, view);
  blended(frame, view);
  bloom(frame, view);
  toneMap(frame, view);
}
