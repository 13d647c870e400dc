/** Which features a frame needs, told before the renderer has seen it. */

import { Camera } from "../../scene/camera.ts";
import { bindingsOf, type Material } from "../../scene/material/material.ts";
import { RenderTexture } from "../../scene/render_texture.ts";
import type { SceneContents } from "../../scene/snapshot.ts";
import { type FrameOptions, overlaysOf } from "../frame/options.ts";
import type { Optimisations } from "../optimisations.ts";
import { lower } from "../shading/ir.ts";
import { lightsAsking } from "../shadows/choose_lights.ts";
import { hasFewEntries, staysSmall } from "../world/small_world.ts";
import type { Features } from "./all.ts";

/** What a frame shows of a scene. */
export type Shown = Omit<FrameOptions, "target">;

/** It may ask for more than the frame uses, but never for less. */
export function featureNeeds(
  scene: SceneContents,
  frame: Shown,
  allowed: Optimisations,
): Record<keyof Features, boolean> | "all" {
  // Searching a large scene in every frame would cost more than loading everything once.
  if (!hasFewEntries(scene)) return "all";
  const materials = scene.appearances.flatMap((appearance) => appearance?.materials ?? []);
  const atlases = overlaysOf(frame).map(({ atlas }) => atlas);
  const sampled = [...atlases, ...materials.flatMap(resourcesOf)];
  // A render texture brings a camera of its own, and perhaps a scene.
  if (sampled.some((it) => it instanceof RenderTexture)) return "all";

  // The renderer has the error for a view without a camera.
  const cameras = frame.views.map(({ camera }) => camera).filter((it) => it instanceof Camera);
  const graphs = materials.map(({ program }) => lower(program));
  const userPasses = (frame.passes ?? []).length > 0;
  // A user's pass is set up before the views are, and may change a camera.
  const someCamera = (asks: (camera: Camera) => boolean): boolean =>
    userPasses || cameras.some(asks);
  const ambientOcclusion = someCamera((camera) => camera.ambientOcclusion);
  const hasGlass = graphs.some(({ layers }) => layers.has("transmission"));
  const hasLight = scene.sky || scene.lights.length > 0 || graphs.some(({ isLit }) => isLit);
  return {
    ambientOcclusion,
    debugViews: someCamera(({ debugView }) => debugView !== undefined),
    deformation: scene.appearances.some((appearance) => appearance?.deformation),
    hdr: hasGlass || someCamera(({ bloom }) => bloom > 0),
    largeWorlds: !staysSmall(scene, allowed),
    lighting: hasLight || ambientOcclusion,
    overlays: atlases.length > 0,
    shadows: lightsAsking(scene.lights).length > 0,
    userPasses,
  };
}

function resourcesOf(material: Material): unknown[] {
  return [...material.textures, ...bindingsOf(material).map(({ resource }) => resource)];
}
