/** An environment's own image on the GPU, in half floats. */

import type { TextureViewHandle } from "../../rhi/mod.ts";
import type { Environment } from "../../scene/mod.ts";
import type { Scope } from "../gpu/scope.ts";
import { planMipmaps } from "../resources/mipmaps.ts";

/** Half floats end at 65504. */
const BRIGHTEST = 2 ** 15;
/** The image is converted and uploaded in bands of about this many pixels. */
const BAND_PIXELS = 2 ** 20;

/** The power of two that brings the brightest pixel near the top of a half float's range. */
export function halfFloatScale(peak: number): number {
  return 2 ** Math.floor(Math.log2(BRIGHTEST / Math.max(peak, 1e-20)));
}

export function uploadPanorama(
  scope: Scope,
  { name, width, height, pixels }: Environment,
  scale: number,
): TextureViewHandle {
  const handle = scope.createTexture({
    label: name,
    width,
    height,
    // Levels narrower than this are never sampled.
    mipLevels: Math.max(1, Math.floor(Math.log2(width / 128))),
    format: "rgba16float",
    usage: ["sampled", "attachment", "copy-dst"],
  });
  const bandRows = Math.floor(BAND_PIXELS / width);
  for (let y = 0; y < height; y += bandRows) {
    const band = pixels.subarray(4 * width * y, 4 * width * (y + bandRows));
    const region = { y, height: Math.min(bandRows, height - y) };
    scope.device.writeTexture(handle, toHalves(band, scale), region);
  }
  scope.attempt((scratch) => {
    scope.device.submit(planMipmaps(scratch, handle));
    scratch.dispose();
  });
  return scope.createView(handle);
}

/** For values of at least 0. `Float16Array` is newer than some browsers that have WebGPU. */
function toHalves(values: Float32Array, scale: number): Uint16Array {
  const float = new Float32Array(1);
  const bits = new Uint32Array(float.buffer);
  const halves = new Uint16Array(values.length);
  for (let at = 0; at < values.length; at++) {
    // This gives the exponent a half's bias. What remains is to round off 13 bits of the fraction.
    float[0] = Math.min(values[at] * scale, BRIGHTEST) * 2 ** -112;
    halves[at] = (bits[0] + 0x1000) >> 13;
  }
  return halves;
}
