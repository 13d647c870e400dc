import type { SceneContents } from "../../scene/snapshot.ts";

/** The parts of the lighting that a scene needs. Shaders leave the others out. */
export interface LightingFeatures {
  /** Whether there is any light besides one directional one. */
  readonly listed: boolean;
  readonly environment: boolean;
}

export function lightingFeatures({ lights, environment }: SceneContents): LightingFeatures {
  return {
    listed: lights.length > 1 || (lights.length === 1 && lights[0].type !== "directional"),
    environment: environment > 0,
  };
}
