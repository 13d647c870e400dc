import type { Color } from "./color.ts";
import { requireAtLeast, requireChoice, requireFloats, requireRange, SceneError } from "./error.ts";
import { unitDirection } from "./transform.ts";
import type { Vec3 } from "./vector.ts";

/** Everything about a light, in the units of glTF's `KHR_lights_punctual`. */
export interface LightState {
  /** Parallel rays, a bulb, or a cone. */
  readonly type: "directional" | "point" | "spot";
  /** White by default. */
  readonly color: Color;
  /** Lux for a directional light, otherwise candela; 1 by default. π lux shows white as white. */
  readonly intensity: number;
  /** Where a point or spot light is; the origin by default. */
  readonly position: Vec3;
  /** The way that a directional or spot light shines; -Z by default. */
  readonly direction: Vec3;
  /** Where it has faded out; `Infinity` by default. A light with a range costs only within it. */
  readonly range: number;
  /** A spot is at full strength within this many radians of its axis; 0 by default. */
  readonly innerCone: number;
  /** A spot ends this many radians from its axis; π/4 by default. */
  readonly outerCone: number;
  /** Whether it shines; true by default. */
  readonly visible: boolean;
  /** Whether objects block it; false by default. */
  readonly shadows?: boolean;
}

const DEFAULTS: LightState = {
  type: "point",
  color: [1, 1, 1],
  intensity: 1,
  position: [0, 0, 0],
  direction: [0, 0, -1],
  range: Infinity,
  innerCone: 0,
  outerCone: Math.PI / 4,
  visible: true,
  shadows: false,
};

export const LIGHT_SETTINGS: readonly string[] = Object.keys(DEFAULTS);

/** The checked state that results from changing `old`. */
export function changeLight(changes: Partial<LightState>, old: LightState = DEFAULTS): LightState {
  const { type = old.type, color = old.color, intensity = old.intensity } = changes;
  const { position = old.position, direction = old.direction, range = old.range } = changes;
  const { innerCone = old.innerCone, outerCone = old.outerCone, visible = old.visible } = changes;
  const { shadows = old.shadows } = changes;
  if (typeof shadows !== "boolean") {
    throw new SceneError("invalid-value", "Cannot set a light's shadows: give true or false");
  }
  requireChoice("a light's type", type, ["directional", "point", "spot"]);
  requireFloats("a light's colour", color, 3);
  requireFloats("a light's position", position, 3);
  requireAtLeast("a light's intensity", intensity, 0);
  if (range !== Infinity) requireAtLeast("a light's range", range, 0);
  requireRange("a light's outer cone", outerCone, 0, Math.PI / 2 + 1e-6);
  requireRange("a light's inner cone", innerCone, 0, outerCone);
  return {
    type,
    color: [...color],
    intensity,
    position: [...position],
    direction: unitDirection("a light's direction", direction),
    range,
    innerCone,
    outerCone,
    visible,
    shadows,
  };
}

export function sameLight(a: LightState, b: LightState): boolean {
  const same = (p: Vec3, q: Vec3): boolean => p[0] === q[0] && p[1] === q[1] && p[2] === q[2];
  return a.type === b.type && a.intensity === b.intensity && a.range === b.range &&
    a.innerCone === b.innerCone && a.outerCone === b.outerCone && a.visible === b.visible &&
    a.shadows === b.shadows &&
    same(a.color, b.color) && same(a.position, b.position) && same(a.direction, b.direction);
}
