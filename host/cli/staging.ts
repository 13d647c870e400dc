/** Lights a model for viewing. */

import { boundsCenter, boundsExtent } from "../../scene/bounds.ts";
import {
  AnimationClip,
  type Bounds,
  type LightOptions,
  type Model,
  Scene,
} from "../../scene/mod.ts";
import { length, subtract } from "../../scene/vector.ts";
import type { Content } from "./content.ts";

/** The most lux that a model's own lights may add to the studio's: enough to show white as white. */
const BRIGHTEST = Math.PI;

/**
 * A model in a scene of its own. Files give their lights in any units from one lux to daylight, so
 * those that would burn the picture out are dimmed together, keeping their balance, if `mayDim`.
 */
export function stageModel(model: Model, mayDim = true): Content {
  const { bounds } = model;
  const lux = bounds ? model.lights.reduce((sum, light) => sum + luxOn(bounds, light), 0) : 0;
  const dimming = mayDim ? Math.min(1, BRIGHTEST / lux) : 1;
  const lights = model.lights.map((light) => ({
    ...light,
    intensity: (light.intensity ?? 1) * dimming,
  }));
  const animations = model.animations?.map((clip) => dimmed(clip, dimming));
  const scene = new Scene();
  const placed = scene.addModel({ ...model, lights, animations });
  return { scene, bounds, model, placed, samples: 4, update(): void {} };
}

function dimmed(clip: AnimationClip, dimming: number): AnimationClip {
  if (dimming === 1) return clip;
  const tracks = clip.tracks.map((track) => {
    if (track.property !== "intensity") return track;
    return { ...track, values: Array.from(track.values, (value) => value * dimming) };
  });
  return new AnimationClip({ ...clip, tracks });
}

/** Roughly how brightly a light shines on a model as a whole. */
function luxOn(bounds: Bounds, light: LightOptions): number {
  const { type, intensity = 1, color = [1, 1, 1], position = [0, 0, 0], range = Infinity } = light;
  const strength = intensity * Math.max(...color);
  if (type === "directional") return strength;
  const radius = length(boundsExtent(bounds)) || 1;
  const distance = Math.max(length(subtract(position, boundsCenter(bounds))), radius);
  return distance - radius > range ? 0 : strength / distance ** 2;
}
