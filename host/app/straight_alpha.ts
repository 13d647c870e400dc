import { decodeSrgb, encodeSrgb } from "../../scene/color.ts";

/**
 * Turns RGBA rows whose linear colours are multiplied by alpha, as they are drawn, into the plain
 * colours that an image file has. A glint or a glow has more light than alpha, so its alpha rises.
 */
export function straightenAlpha(pixels: Uint8Array): Uint8Array {
  const linear = Float32Array.from({ length: 256 }, (_, level) => decodeSrgb(level / 255));
  for (let at = 0; at < pixels.length; at += 4) {
    const brightest = Math.max(pixels[at], pixels[at + 1], pixels[at + 2]);
    if (pixels[at + 3] === 255 || brightest === 0) continue;
    const alpha = pixels[at + 3] = Math.max(pixels[at + 3], Math.round(255 * linear[brightest]), 1);
    for (let channel = at; channel < at + 3; channel++) {
      const plain = Math.min(1, linear[pixels[channel]] * 255 / alpha);
      pixels[channel] = Math.round(255 * encodeSrgb(plain));
    }
  }
  return pixels;
}
