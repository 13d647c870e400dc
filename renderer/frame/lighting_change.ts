/**
 * A new kind of lighting needs new pipelines for every lit material. A running app gets them one a
 * frame, and keeps its old lighting until they are all there.
 */

import type { Camera } from "../../scene/mod.ts";
import type { SceneContents } from "../../scene/snapshot.ts";
import type { LightingFeatures } from "../shading/variant.ts";
import { lightsAsking } from "../shadows/choose_lights.ts";
import { isEmpty } from "../world/batch.ts";
import type { DrawList } from "../world/draw_list.ts";
import { type DrawContext, isDrawnIn, pipelineKey, prepareBatch, sidesOf } from "../world/draws.ts";
import type { ViewTextures } from "./view_targets.ts";

/** A view keeps the environment and shadows once needed, so switching them off compiles nothing. */
export function lightingFor(
  scene: SceneContents,
  { debugView }: Camera,
  textures: ViewTextures,
  had?: LightingFeatures,
): LightingFeatures {
  const shadows = had?.shadows || lightsAsking(scene.lights).length > 0;
  const environment = had?.environment || scene.environment > 0;
  const ambientOcclusion = textures.ambientOcclusion !== undefined;
  return { environment, ambientOcclusion, shadows, debugView };
}

/** Bloom moves a view to the HDR target or off it, so every material needs another pipeline. */
export class BloomSwitch {
  /** Whether this frame keeps the bloom as it was, against the camera's wish. */
  isWaiting = false;
  /** Whether the pipelines that it waits for are there. */
  isReady = false;
  #isOn: boolean | undefined;

  /** Whether this frame has bloom. */
  choose(isWanted: boolean, mayLag: boolean): boolean {
    if (this.#isOn === undefined || !mayLag || this.isReady) this.#isOn = isWanted;
    this.isWaiting = this.#isOn !== isWanted;
    this.isReady = false;
    return this.#isOn;
  }
}

/** Whether a list can be drawn in a context without compiling. If not, compiles one pipeline. */
export function isReadyFor(list: DrawList, context: DrawContext): boolean {
  const { world } = list;
  for (const batch of world.batches.byId) {
    if (!batch || isEmpty(batch) || !isDrawnIn(batch, context)) continue;
    for (const faces of sidesOf(batch)) {
      if (context.pipelines.has(pipelineKey(world, batch, context, faces))) continue;
      prepareBatch(list, batch, context, faces);
      return false;
    }
  }
  return true;
}
