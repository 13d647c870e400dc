import type { Texture } from "../texture.ts";

/** A texture, the UV set that it follows, and a transform as in `KHR_texture_transform`. */
export interface TextureMapping {
  /** What is sampled. */
  readonly texture: Texture;
  /** 0 by default. */
  readonly uvSet?: number;
  /** Added to the UVs last. */
  readonly offset?: readonly [number, number];
  /** In radians, counter-clockwise. */
  readonly rotation?: number;
  /** Multiplies the UVs first. */
  readonly scale?: readonly [number, number];
}

/** The two parameters that hold a texture's transform: the rows that give U and V. */
export function mappingRows(
  offset: readonly number[],
  rotation: number,
  [x, y]: readonly number[],
): [u: number[], v: number[]] {
  const cos = Math.cos(rotation);
  const sin = Math.sin(rotation);
  return [[cos * x, sin * y, offset[0]], [-sin * x, cos * y, offset[1]]];
}
