/** All that a frame's picture depends on, so that a frame like the last can be left out. */

import { editClock } from "../../scene/edits.ts";
import type { Camera } from "../../scene/mod.ts";
import type { RenderTexture } from "../../scene/render_texture.ts";
import { contentsOf, type SceneContents } from "../../scene/snapshot.ts";
import type { World } from "../world/world.ts";
import { type FrameOptions, overlaysOf } from "./options.ts";
import type { Worlds } from "./worlds.ts";

/** Values to compare one by one with those of another frame. */
export type FrameInputs = readonly unknown[];

/**
 * The `Worlds` are the last frame's. A change to which worlds there are also changes another input.
 */
export function inputsOf(
  scene: SceneContents,
  options: FrameOptions,
  { current, shown }: Worlds,
): FrameInputs {
  const { target, views, samples, culling, fullDetail, passes = [] } = options;
  const [main] = current;
  const sceneOf = (texture: RenderTexture): SceneContents =>
    texture.scene ? contentsOf(texture.scene.snapshot()) : scene;
  const live = [...shown].filter(([texture]) => texture.live);
  return [
    [editClock(), target, samples, culling, fullDetail, views.length, live.length],
    typeof target === "number" ? [] : [target.width, target.height],
    main ? worldInputs(scene, main) : [],
    ...views.map(({ camera, area, background }) => [
      JSON.stringify([area, background]),
      ...cameraInputs(camera),
    ]),
    ...live.map(([texture, world]) => [
      JSON.stringify(texture.clip),
      ...cameraInputs(texture.camera),
      ...worldInputs(sceneOf(texture), world),
    ]),
    overlaysOf(options),
    passes,
    // A user's pass may draw anything, so unless it is `still`, a new symbol makes the inputs
    // differ.
    passes.every(({ still }) => still) ? [] : [Symbol()],
  ].flat();
}

export function areSameInputs(a: FrameInputs, b: FrameInputs): boolean {
  return a.length === b.length && a.every((input, at) => Object.is(input, b[at]));
}

function worldInputs(scene: SceneContents, world: World): unknown[] {
  const { changesSince: _, time, background, environmentRotation, ...settings } = scene;
  const listed = [...world.listedOpaque, ...world.listedBlended];
  return [
    ...Object.values(settings),
    ...background,
    ...environmentRotation,
    world.usesTime && time,
    world.pool.hasNewLevels,
    ...listed.flatMap(({ instances }) => instances?.count ?? []),
  ];
}

function cameraInputs(camera: Camera): unknown[] {
  const { worldPosition, worldRotation, projection, exposure, toneMapping, bloom } = camera;
  const lens = [JSON.stringify(projection), exposure, toneMapping, bloom, camera.ambientOcclusion];
  return [...worldPosition, ...worldRotation, ...lens, camera.debugView];
}
