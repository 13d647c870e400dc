import { type Color, type Environment, srgb } from "../common_api.ts";
import { isDark } from "./darkness.ts";
import { type Stage, withDimming } from "./stage.ts";

/** What is behind a model. `"auto"` is the usual dark colour, or a light one for a dark model. */
export type Background = Color | "auto" | "transparent" | "environment";

/** What is around a model. What is left out stays as its scene has it. */
export interface Surroundings {
  /** The light. A model that is shown in an `Environment` does not have its own lights dimmed. */
  readonly environment?: Environment | "studio" | "none";
  /** What is behind it. */
  readonly background?: Background;
}

const DARK_BACKGROUND: Color = srgb("#0d1724");
const LIGHT_BACKGROUND: Color = srgb("#a3adbb");

/** Gives the stage, which is another if the dimming of its model's lights has changed. */
export function lightStage(stage: Stage, environment: Surroundings["environment"]): Stage {
  if (environment === undefined) return stage;
  const isBuiltIn = typeof environment === "string";
  stage.scene.environmentMap = isBuiltIn ? undefined : environment;
  stage.scene.environment = environment === "none" ? 0 : 1;
  return withDimming(stage, isBuiltIn);
}

export function setBackground({ scene, placed }: Stage, background: Background | undefined): void {
  if (background === undefined) return;
  if (background === "auto") {
    if (placed) scene.background = isDark(placed.objects) ? LIGHT_BACKGROUND : DARK_BACKGROUND;
  } else if (background !== "transparent" && background !== "environment") {
    scene.background = background;
  }
  scene.sky = background === "environment";
  scene.backgroundAlpha = background === "transparent" ? 0 : 1;
}

/** Dark, then light, then the environment. */
export function nextBackground({ scene }: Stage): [name: string, background: Background] {
  if (scene.sky) return ["dark", DARK_BACKGROUND];
  const isLight = String(scene.background) === String(LIGHT_BACKGROUND);
  return isLight ? ["the environment", "environment"] : ["light", LIGHT_BACKGROUND];
}
