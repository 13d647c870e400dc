import { type Character, character, WALK_SECONDS } from "./character.ts";
import type { Stage } from "./stage.ts";

/** Every object is the character, and walks on the spot. */
export interface Crowd extends Stage {
  readonly character: Character;
}

const SPACING = 1.2;

export function isCrowd(stage: Stage): stage is Crowd {
  return "character" in stage;
}

/** The second of the walk at which a character is. No two are in step. */
export function walkTime(index: number, seconds: number): number {
  return (index * 0.618034 + seconds) % WALK_SECONDS;
}

/** Rows of characters, all in view. */
export function crowd(count: number): Crowd {
  const walker = character();
  const columns = Math.ceil(Math.sqrt(count));
  const edge = SPACING * columns + 2;
  const placeOf = (line: number): number => SPACING * (line - (columns - 1) / 2);
  const places = Array.from({ length: count }, (_, index) => {
    return [placeOf(index % columns), 0, placeOf(Math.floor(index / columns))];
  });
  return {
    character: walker,
    shapes: [walker.shape],
    surfaces: [{ baseColor: [0.8, 0.35, 0.1], metallic: 0, roughness: 0.6 }],
    count,
    shapeOf: new Uint32Array(count),
    surfaceOf: new Uint32Array(count),
    positions: Float32Array.from(places.flat()),
    lens: { fovY: 50 * Math.PI / 180, near: edge / 10, far: edge * 3 },
    pose: () => ({ eye: [0.25 * edge, 0.6 * edge, 1.1 * edge], target: [0, 0, 0.1 * edge] }),
  };
}
