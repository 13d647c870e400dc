import { SceneError } from "./error.ts";
import { changeLight, type LightState } from "./light_state.ts";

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
