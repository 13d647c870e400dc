/** Scales down images that are larger than the device allows. */

import type { Rectangle } from "../../rhi/mod.ts";
import { decodeSrgb, encodeSrgb } from "../../scene/color.ts";
import type { TextureImage } from "../../scene/texture.ts";

/** How many of an image's pixels, each way, become one texel so that no edge exceeds `limit`. */
function blockOf({ width, height }: TextureImage, limit: number): { across: number; down: number } {
  return { across: Math.ceil(width / limit), down: Math.ceil(height / limit) };
}

/** The texels that show an area of an image, by default all of it. */
export function texelsOf(image: TextureImage, limit: number, area?: Rectangle): Rectangle {
  const { across, down } = blockOf(image, limit);
  const x = Math.floor((area?.x ?? 0) / across);
  const y = Math.floor((area?.y ?? 0) / down);
  const right = Math.ceil((area ? area.x + area.width : image.width) / across);
  const bottom = Math.ceil((area ? area.y + area.height : image.height) / down);
  return { x, y, width: right - x, height: bottom - y };
}

/** The bytes of those texels, each the mean of its block in linear light. */
export function shrink(image: TextureImage, limit: number, texels: Rectangle): Uint8Array {
  const { width, height, pixels, colorSpace } = image;
  const { across, down } = blockOf(image, limit);
  const result = new Uint8Array(texels.width * texels.height * 4);
  const plain = Float32Array.from({ length: 256 }, (_, byte) => byte / 255);
  const decoded = plain.map(decodeSrgb);
  for (let at = 0; at < result.length; at++) {
    const channel = at % 4;
    const encoded = colorSpace === "srgb" && channel < 3;
    const values = encoded ? decoded : plain;
    const left = (texels.x + (at >> 2) % texels.width) * across;
    const top = (texels.y + Math.floor((at >> 2) / texels.width)) * down;
    const right = Math.min(left + across, width);
    const bottom = Math.min(top + down, height);
    let sum = 0;
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) sum += values[pixels[(y * width + x) * 4 + channel]];
    }
    const mean = sum / ((right - left) * (bottom - top));
    result[at] = Math.round(255 * (encoded ? encodeSrgb(mean) : mean));
  }
  return result;
}
