import { decodeSrgb, encodeSrgb } from "../../scene/color.ts";
import type { TextureImage } from "../../scene/texture.ts";

/** An image, averaged in linear light over blocks until neither edge exceeds `limit`. */
export function shrink(image: TextureImage, limit: number): TextureImage {
  const { width, height, pixels, colorSpace } = image;
  const across = Math.ceil(width / limit);
  const down = Math.ceil(height / limit);
  const small = { width: Math.ceil(width / across), height: Math.ceil(height / down) };
  const result = new Uint8Array(small.width * small.height * 4);
  const plain = Float32Array.from({ length: 256 }, (_, byte) => byte / 255);
  const decoded = plain.map(decodeSrgb);
  for (let at = 0; at < result.length; at++) {
    const channel = at % 4;
    const encoded = colorSpace === "srgb" && channel < 3;
    const values = encoded ? decoded : plain;
    const left = (at >> 2) % small.width * across;
    const top = Math.floor((at >> 2) / small.width) * down;
    const right = Math.min(left + across, width);
    const bottom = Math.min(top + down, height);
    let sum = 0;
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) sum += values[pixels[(y * width + x) * 4 + channel]];
    }
    const mean = sum / ((right - left) * (bottom - top));
    result[at] = Math.round(255 * (encoded ? encodeSrgb(mean) : mean));
  }
  return { ...small, pixels: result, colorSpace };
}
