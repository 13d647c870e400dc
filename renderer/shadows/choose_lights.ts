/** Which lights get shadows when more want them than there are maps for. */

import type { LightState } from "../../scene/mod.ts";
import { length, subtract } from "../../scene/vector.ts";
import { onceFor } from "../gpu/once_for.ts";
import type { Frustum } from "../world/frustum.ts";

/** A light that has shadows keeps them until another is this much more important. */
const LOYALTY = 1.25;

/** The maps of one light. */
interface Holder {
  suits(light: LightState): boolean;
  dispose(): void;
}

/** Those of a scene's lights that could cast a shadow. */
export const lightsAsking: (lights: readonly LightState[]) => readonly LightState[] = onceFor(
  (lights) => lights.filter(asksForShadows),
);

function asksForShadows({ shadows, intensity, color, range, type }: LightState): boolean {
  return shadows === true && intensity * Math.max(...color) > 0 &&
    (type === "directional" || range > 0);
}

export function mostImportant(
  lights: readonly LightState[],
  most: number,
  cameras: readonly Frustum[],
  holders: readonly Holder[],
): readonly LightState[] {
  if (lights.length <= most) return lights;
  const ranked = lights.map((light) => {
    const loyalty = holders.some((holder) => holder.suits(light)) ? LOYALTY : 1;
    return { light, rank: loyalty * Math.max(...cameras.map((it) => importance(light, it))) };
  });
  return ranked.sort((a, b) => b.rank - a.rank).slice(0, most).map(({ light }) => light);
}

/** How bright a light looks from a camera. */
function importance(light: LightState, camera: Frustum): number {
  const strength = light.intensity * Math.max(...light.color);
  if (light.type === "directional") return strength;
  if (!camera.isReachedBy(light)) return 0;
  return strength / Math.max(length(subtract(light.position, camera.eye)) ** 2, 1e-12);
}

/**
 * Leaves one holder for each light in `holders`, in the lights' order. A light that has not moved
 * keeps its maps, whatever its colour. The others reuse the remaining maps.
 */
export function assignHolders<Maps extends Holder>(
  lights: readonly LightState[],
  holders: Maps[],
  create: () => Maps,
): void {
  const rest = holders.splice(0);
  const suited = lights.map((light) => {
    const index = rest.findIndex((holder) => holder.suits(light));
    return index < 0 ? undefined : rest.splice(index, 1)[0];
  });
  holders.push(...suited.map((holder) => holder ?? rest.shift() ?? create()));
  for (const holder of rest) holder.dispose();
}
