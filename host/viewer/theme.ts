import { srgb } from "../common_api.ts";

export const COLORS = {
  sheet: srgb("#131f30"),
  button: srgb("#26374f"),
  bright: srgb("#f0f4fa"),
  text: srgb("#c3cedd"),
  muted: srgb("#8596ad"),
  link: srgb("#6cb2f5"),
  chosen: srgb("#5fd0a0"),
  warning: srgb("#e3b341"),
} as const;

/** In logical pixels. */
export const TEXT_SIZE = 13;
export const PADDING = 12;

/** In logical pixels from the frame's top left. */
export interface Place {
  readonly x: number;
  readonly y: number;
}

export interface Box extends Place {
  readonly width: number;
  readonly height: number;
}

export function contains({ x, y, width, height }: Box, at: Place): boolean {
  return at.x >= x && at.x < x + width && at.y >= y && at.y < y + height;
}
