import { SceneError } from "./error.ts";

/** A colour in linear light, with the primaries of sRGB. Use {@link srgb} for a hex colour. */
export type Color = readonly [r: number, g: number, b: number];

/** A linear colour and its opacity, not premultiplied. */
export type ColorWithAlpha = readonly [r: number, g: number, b: number, a: number];

/** The linear colour of a hex colour such as `"#d9a621"` or `"#fc0"`. */
export function srgb(hex: string): Color {
  const digits = /^#?([0-9a-f]{6}|[0-9a-f]{3})$/i.exec(hex)?.[1];
  if (!digits) {
    throw new SceneError("invalid-value", `Cannot read the colour "${hex}": write it as #rrggbb`);
  }
  const full = digits.length === 3 ? digits.replace(/./g, "$&$&") : digits;
  const channel = (at: number): number => decodeSrgb(parseInt(full.slice(at, at + 2), 16) / 255);
  return [channel(0), channel(2), channel(4)];
}

export function decodeSrgb(value: number): number {
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

export function encodeSrgb(value: number): number {
  return value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055;
}
