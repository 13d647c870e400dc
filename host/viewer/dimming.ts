import { AnimationClip, type Bounds, type LightOptions, type Model, vec3 } from "../common_api.ts";
import { middleOf, sizeOf } from "./boxes.ts";

/**
 * A copy of a model whose lights, and the clips that animate them, shine on it with at most `lux`.
 * Files give their lights in any units from one lux to daylight. They are dimmed together, keeping
 * their balance. The default, π, is enough to show white as white.
 */
export function dimLights(model: Model, lux: number = Math.PI): Model {
  if (!(lux >= 0)) throw new RangeError(`Cannot dim lights to ${lux} lux: give at least 0`);
  const { bounds } = model;
  const total = bounds ? model.lights.reduce((sum, light) => sum + luxOn(bounds, light), 0) : 0;
  if (total <= lux) return model;
  const dimming = lux / total;
  const lights = model.lights.map((light) => ({
    ...light,
    intensity: (light.intensity ?? 1) * dimming,
  }));
  return { ...model, lights, animations: model.animations?.map((clip) => dimmed(clip, dimming)) };
}

function dimmed(clip: AnimationClip, dimming: number): AnimationClip {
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
  const radius = vec3.length(sizeOf(bounds)) / 2 || 1;
  const distance = Math.max(vec3.distance(position, middleOf(bounds)), radius);
  return distance - radius > range ? 0 : strength / distance ** 2;
}
