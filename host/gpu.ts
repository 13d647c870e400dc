/** A GPU behind the hardware interface, with a frame loop that outlives the device. */

import { LastingGpu } from "./loop/lasting_gpu.ts";
import type { Gpu } from "./loop/types.ts";
import type { GpuOptions } from "./sources/options.ts";
import { pickedSource } from "./sources/picked_source.ts";

export type { DeviceEvent, Frame, Gpu, GpuEvent, RunOptions } from "./loop/types.ts";
export type { GpuOptions };

/**
 * Opens the best GPU that works, for code that uses the hardware interface directly.
 *
 * ```ts
 * import { openGpu } from "@gantry/gantry";
 *
 * export async function pulse(): Promise<void> {
 *   await using gpu = await openGpu({ gpu: "high-performance", window: true });
 *   console.log(gpu.selection.reason);
 *   await gpu.run(({ time }) => {
 *     const colors = [{ view: gpu.surface.acquire(), clear: [0, time % 1, 0, 1] }] as const;
 *     gpu.device.submit((encoder) => encoder.renderPass({ colors }, () => {}));
 *     gpu.surface.present();
 *   });
 * }
 * ```
 *
 * @throws {SelectionError} if no adapter qualifies, or `gpu` is wrong.
 * @throws {PlatformError} if the window cannot be opened, or `size` is wrong.
 */
export async function openGpu(options: GpuOptions = {}): Promise<Gpu> {
  return await LastingGpu.open(pickedSource(options), options);
}
