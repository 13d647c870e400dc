import type { AnimationClip } from "./animation/clip.ts";
import { type Bounds, unionBounds } from "./bounds.ts";
import { Mesh } from "./mesh.ts";
import type { Model, ModelPart } from "./model.ts";
import { Scene } from "./scene.ts";
import {
  BASIS_LENGTH,
  contentsOf,
  HIDDEN,
  PAGE_BITS,
  PAGE_MASK,
  POSITION_LENGTH,
} from "./snapshot.ts";
import { affineMatrix } from "./transform.ts";
import { vectorAt } from "./typed_arrays.ts";

/** A clip is framed by this many of its poses, or by their boxes if they have too many vertices. */
const POSES = 16;
const MAX_VERTICES = 1_000_000;

/**
 * A model in many of a clip's poses at once. It is for framing, not for drawing: given to an app's
 * `fit`, it keeps the whole clip in view.
 */
export function sweptModel(model: Model, clip: AnimationClip): Model {
  const scene = new Scene();
  const playback = scene.addModel(model).play(clip, { loop: false });
  const vertices = model.parts.reduce((sum, { mesh }) => sum + mesh.vertexCount, 0);
  const parts: ModelPart[] = [];
  let bounds: Bounds | undefined;
  for (let pose = 0; pose <= POSES; pose++) {
    playback.time = clip.duration * pose / POSES;
    const box = scene.bounds();
    if (box) bounds = unionBounds(bounds, box);
    if (vertices * POSES <= MAX_VERTICES) addPosedParts(scene, parts);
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
