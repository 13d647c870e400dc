/** The ways in which a camera can turn a scene into colours. */

/** Khronos PBR Neutral, Stephen Hill's fit of ACES with its input divided by 0.6, or clipping at 1. */
export type ToneMapping = "neutral" | "aces" | "none";

export const TONE_MAPPINGS: readonly ToneMapping[] = ["neutral", "aces", "none"];

/**
 * What a camera can show in place of light. Normals, which are in the world's space, roughness and
 * metalness come out as a texture would store them: 0.5 is level 128.
 */
export type DebugView = "wireframe" | "normals" | "base-color" | "roughness" | "metalness";

/** Every {@link DebugView}. */
export const DEBUG_VIEWS: readonly DebugView[] = [
  "wireframe",
  "normals",
  "base-color",
  "roughness",
  "metalness",
];
