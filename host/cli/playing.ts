/** Plays a model's clips for the command line. */

import { findClip, listNames } from "../../scene/animation/names.ts";
import { unionBounds } from "../../scene/bounds.ts";
import {
  type AnimationClip,
  type Bounds,
  Mesh,
  type Model,
  type ModelPart,
  Scene,
} from "../../scene/mod.ts";
import {
  BASIS_LENGTH,
  contentsOf,
  HIDDEN,
  PAGE_BITS,
  PAGE_MASK,
  POSITION_LENGTH,
} from "../../scene/snapshot.ts";
import { affineMatrix } from "../../scene/transform.ts";
import { vectorAt } from "../../scene/typed_arrays.ts";
import { logToStderr } from "../log.ts";
import type { Content } from "./content.ts";
import type { Look } from "./look.ts";

/** A clip is framed by this many of its poses, or by their boxes if they have too many vertices. */
const FRAMED_POSES = 16;
const MOST_FRAMED_VERTICES = 1_000_000;

/** Plays the clip that `--animation` names. Throws a `SceneError` that lists the right names. */
export function playNamed(content: Content, { animation, time, playsFirstClip }: Look): void {
  const { animations, name } = content.placed!;
  if (animation === undefined && time !== undefined && !playsFirstClip) {
    const clips = listNames(animations.map((clip) => clip.name));
    logToStderr(`Warning: --time does nothing without --animation; the clips are ${clips}.`);
  }
  if (animation === undefined || animation.trim().toLowerCase() === "none") return;
  play(content, findClip(animations, clipMeant(animations, animation), name), time);
}

/** Plays a clip, or with none shows the default pose. The content is then framed for all of it. */
export function play(content: Content, clip: AnimationClip | undefined, time = 0): void {
  const { placed, model } = content;
  if (clip) placed!.play(clip, { time });
  else placed!.stop();
  content.reach = clip && reachOf(model!, clip);
}

/** A name comes before an index, and may be typed in any letter case. */
function clipMeant(clips: readonly AnimationClip[], typed: string): string | number {
  const names = clips.map(({ name }) => name);
  if (names.includes(typed)) return typed;
  if (/^\s*\d+\s*$/.test(typed)) return Number(typed);
  return names.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed;
}

/**
 * A model that has the parts of several poses at once, so that one framing holds the whole clip.
 */
function reachOf(model: Model, clip: AnimationClip): Model {
  const scene = new Scene();
  const playback = scene.addModel(model).play(clip, { loop: false });
  const vertices = model.parts.reduce((sum, { mesh }) => sum + mesh.vertexCount, 0);
  const parts: ModelPart[] = [];
  let bounds: Bounds | undefined;
  for (let pose = 0; pose <= FRAMED_POSES; pose++) {
    playback.time = clip.duration * pose / FRAMED_POSES;
    const box = scene.bounds();
    if (box) bounds = unionBounds(bounds, box);
    if (vertices * FRAMED_POSES <= MOST_FRAMED_VERTICES) addPosedParts(scene, parts);
  }
  return { ...model, parts, bounds };
}

function addPosedParts(scene: Scene, parts: ModelPart[]): void {
  const { appearances, pages } = contentsOf(scene.snapshot());
  appearances.forEach((appearance, slot) => {
    const page = pages[slot >>> PAGE_BITS];
    const row = slot & PAGE_MASK;
    if (!appearance || page.flags[row] & HIDDEN) return;
    const { deformation, materials: material } = appearance;
    const positions = deformation?.positions;
    const mesh = positions ? new Mesh({ positions, topology: "points" }) : appearance.mesh;
    const [x, y, z] = [0, 3, 6].map((axis) => vectorAt(page.bases, row * BASIS_LENGTH + axis));
    const position = vectorAt(page.positions, row * POSITION_LENGTH);
    parts.push({ name: "", mesh, material, matrix: affineMatrix({ basis: [x, y, z], position }) });
  });
}
