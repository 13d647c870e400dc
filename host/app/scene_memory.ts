/** Says how much memory a scene needs, once the GPU has run out. */

import type { WindowSize } from "../../platform/window/mod.ts";
import { Renderer } from "../../renderer/mod.ts";
import { RhiError } from "../../rhi/errors.ts";
import type { Device } from "../../rhi/mod.ts";
import { createMeasuringDevice } from "../../rhi/null/measuring.ts";
import { describeBytes } from "../../rhi/out_of_memory.ts";
import type { Scene } from "../../scene/mod.ts";
import { OffscreenSurface } from "../sources/offscreen_surface.ts";
import type { Picture } from "./app_renderer.ts";

/** What was being drawn when memory ran out. */
export interface Attempt {
  readonly device: Device;
  readonly scene: Scene;
  readonly picture: Picture;
  readonly size: WindowSize;
  /** What the device held at that moment. */
  readonly heldBytes: number;
}

/**
 * An error that gives the whole scene's size, in place of one about the allocation that failed.
 * That is only if the scene is to blame.
 */
export async function explainOutOfMemory(cause: RhiError, attempt: Attempt): Promise<RhiError> {
  const bytesNeeded = await measure(attempt);
  if (bytesNeeded <= attempt.heldBytes) return cause;
  const message = `The scene needs ${describeBytes(bytesNeeded)} of GPU memory, but the GPU was ` +
    `full at ${describeBytes(attempt.heldBytes)}; use smaller textures or meshes, or another GPU`;
  return new RhiError("out-of-memory", message, { bytesNeeded, cause });
}

async function measure({ device: real, scene, picture, size }: Attempt): Promise<number> {
  const device = createMeasuringDevice(real);
  const renderer = new Renderer(device, { onWarning: () => {} });
  try {
    const target = new OffscreenSurface(device, size);
    renderer.render(scene.snapshot(), { ...picture, culling: false, target });
    const { bufferBytes, textureBytes } = device.stats();
    return bufferBytes + textureBytes;
  } finally {
    renderer.close();
    await device.close();
  }
}
