import type { Color } from "./color.ts";
import { requireChoice, requireNumbers, requireRange, SceneError } from "./error.ts";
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
}

/** A new light: its type, and whatever differs from the defaults. */
export type LightOptions = Pick<LightState, "type"> & Partial<LightState>;

/** A light in a scene. */
export interface Light {
  /** Its present settings. */
  readonly state: LightState;
  /** Changes some settings, such as its position or whether it is visible. */
  set(changes: Partial<LightState>): void;
  /** Takes it out of the scene for good. */
  remove(): void;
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
};

export function changeLight(changes: Partial<LightState>, old: LightState = DEFAULTS): LightState {
  const { type = old.type, color = old.color, intensity = old.intensity } = changes;
  const { position = old.position, direction = old.direction, range = old.range } = changes;
  const { innerCone = old.innerCone, outerCone = old.outerCone, visible = old.visible } = changes;
  requireChoice("a light's type", type, ["directional", "point", "spot"]);
  requireNumbers("a light's colour", color, 3);
  requireNumbers("a light's position", position, 3);
  requireRange("a light's intensity", intensity, 0, Number.MAX_VALUE);
  requireRange("a light's range", range, 0, Infinity);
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
  };
}

/** A scene's lights. */
export class LightSet {
  readonly #lights = new Set<Light>();
  #shining: readonly LightState[] | undefined;

  /** The visible lights. It is the same array until one of them changes. */
  get shining(): readonly LightState[] {
    return this.#shining ??= [...this.#lights].map(({ state }) => state).filter((s) => s.visible);
  }

  add(options: LightOptions): Light {
    const light = {
      state: changeLight(options),
      set: (changes: Partial<LightState>): void => {
        if (!this.#lights.has(light)) {
          throw new SceneError("removed", "Cannot change a light that was removed from its scene");
        }
        light.state = changeLight(changes, light.state);
        this.#shining = undefined;
      },
      remove: (): void => {
        if (this.#lights.delete(light)) this.#shining = undefined;
      },
    };
    this.#lights.add(light);
    this.#shining = undefined;
    return light;
  }
}
