/** What the keys and the rows of the sheet do. Each action gives a line that says what it did. */

import { type AnimationClip, type App, type DebugView, printable } from "../common_api.ts";
import type { CameraRig } from "./camera_rig.ts";
import type { Stage } from "./stage.ts";
import { clipName } from "./words.ts";

/** What actions act on. */
export interface Showing {
  readonly app: App;
  readonly rig: CameraRig;
  readonly stage: Stage;
}

const STEP_SECONDS = 1 / 30;
/** How far from 1 the keys take the exposure. */
const MAX_EXPOSURE_FACTOR = 2 ** 20;
const NO_CLIPS = "This scene has no clips.";

export const VIEW_NAMES: Readonly<Record<DebugView, string>> = {
  "wireframe": "Wireframe",
  "normals": "Normals",
  "base-color": "Base colour",
  "roughness": "Roughness",
  "metalness": "Metalness",
};

/** Without a clip it shows the default pose. */
export function playClip({ stage, rig }: Showing, clip: AnimationClip | undefined): string {
  const placed = stage.placed!;
  if (clip) placed.play(clip, { time: 0 });
  else placed.stop();
  rig.refit();
  return clip ? `Clip ${clipName(clip, placed.animations.indexOf(clip))}` : "Default pose";
}

export function changeClip(showing: Showing, way: 1 | -1): string {
  const { animations = [], playbacks = [] } = showing.stage.placed ?? {};
  if (animations.length === 0) return NO_CLIPS;
  return playClip(showing, neighbour(animations, playbacks[0]?.clip, way));
}

export function playOrPause(showing: Showing): string {
  const playback = showing.stage.placed?.playbacks[0];
  if (!playback) return changeClip(showing, 1);
  playback.paused = !playback.paused;
  return playback.paused ? `Paused at ${playback.time.toFixed(2)} s` : "Playing";
}

/** It says nothing, since a held key repeats it. The sheet shows the time. */
export function stepClip(showing: Showing, way: 1 | -1): string | undefined {
  const { placed } = showing.stage;
  if (!placed?.animations.length) return NO_CLIPS;
  if (placed.playbacks.length === 0) changeClip(showing, 1);
  const [playback] = placed.playbacks;
  const { duration } = playback.clip;
  playback.paused = true;
  if (duration > 0) {
    playback.time = ((playback.time + way * STEP_SECONDS) % duration + duration) % duration;
  }
  return undefined;
}

export function showVariant({ stage }: Showing, variant: string | undefined): string {
  stage.placed!.variant = variant;
  return variant === undefined ? "Default materials" : `Variant ${printable(variant)}`;
}

export function changeVariant(showing: Showing, way: 1 | -1): string {
  const { variants = [], variant } = showing.stage.placed ?? {};
  if (variants.length === 0) return "This scene has no material variants.";
  return showVariant(showing, neighbour(variants, variant, way));
}

export function nextCamera({ stage, rig }: Showing): string {
  const count = stage.placed?.cameras.length ?? 0;
  if (count === 0) return "This scene has no cameras of its own.";
  rig.nextCamera();
  return rig.cameraIndex < 0 ? "Framed view" : `Camera ${rig.cameraIndex + 1} of ${count}`;
}

export function toggleTurntable({ rig }: Showing): string {
  rig.isTurning = !rig.isTurning;
  rig.letGo();
  if (rig.isTurning) rig.refit();
  return rig.isTurning ? "Turntable on" : "Turntable off";
}

/** Choosing the view that shows already goes back to the ordinary picture. */
export function toggleView({ app }: Showing, view: DebugView): string {
  const shown = app.camera.debugView === view ? undefined : view;
  for (const { camera } of app.views) camera.debugView = shown;
  return shown ? VIEW_NAMES[shown] : "Lit";
}

/** An environment image, and a model's own lights, can be of any brightness. */
export function scaleExposure({ app }: Showing, factor: number): string {
  const wanted = app.camera.exposure * factor;
  const exposure = Math.max(1 / MAX_EXPOSURE_FACTOR, Math.min(wanted, MAX_EXPOSURE_FACTOR));
  for (const { camera } of app.views) camera.exposure = exposure;
  return `Exposure ${+exposure.toPrecision(3)}`;
}

/** The next or the previous, with undefined between the last and the first. */
function neighbour<T>(choices: readonly T[], current: T | undefined, way: 1 | -1): T | undefined {
  const ring = [undefined, ...choices];
  return ring.at((ring.indexOf(current) + way) % ring.length);
}
