/** Creates and releases a million buffers, and samples the process's memory on the way. */

import { createWebGpuDevice } from "@gantry/gantry/rhi/webgpu";

export const BUFFERS = 1_000_000;
const SAMPLES = 10;

/**
 * Resident megabytes after each tenth, for a thousand sizes from `smallest` up. Nothing is
 * submitted, flushed or awaited meanwhile.
 */
export async function churnBuffers(gpu: GPUDevice, smallest: number): Promise<number[]> {
  await using device = createWebGpuDevice(gpu);
  const data = new Uint8Array(256);
  return Array.from({ length: SAMPLES }, () => {
    for (let count = 0; count < BUFFERS / SAMPLES; count++) {
      device.release(
        device.createBuffer({ usage: ["vertex"], data, size: smallest + count % 1000 * 4 }),
      );
    }
    return Deno.memoryUsage().rss / 2 ** 20;
  });
}
