/**
 * Gantry opens a window, picks the right GPU and says why, and draws a scene on it.
 *
 * {@link openApp} is the whole stack. {@link openGpu} is for code that draws through the hardware
 * interface itself. Both carry on when the device is lost.
 *
 * ```ts
 * import { axisAngle, boxMesh, openApp, srgb, standardMaterial } from "@gantry/gantry";
 *
 * export async function spinBox(): Promise<void> {
 *   await using app = await openApp({ title: "Box" });
 *   const box = app.scene.add(boxMesh(), standardMaterial({ baseColor: srgb("#d9a621") }));
 *   app.fit();
 *   await app.run(({ time }) => box.setRotation(...axisAngle([0, 1, 0], time)));
 * }
 * ```
 *
 * @module
 */

export { openApp } from "./host/app/mod.ts";
export type { App, AppOptions, Controls, Progress, RunReport } from "./host/app/types.ts";
export {
  type DeviceEvent,
  type Frame,
  type Gpu,
  type GpuEvent,
  type GpuOptions,
  openGpu,
  type RunOptions,
} from "./host/gpu.ts";
export { loadModel } from "./host/load_model.ts";
export { PlatformError, type PlatformErrorCode } from "./platform/error.ts";
export type { Window, WindowEvent, WindowSize } from "./platform/window/mod.ts";
export type { View } from "./renderer/mod.ts";
export { RhiError, type RhiErrorCode } from "./rhi/errors.ts";
export type { LoadOptions, LoadProgress, LoadStage } from "./scene/gltf/mod.ts";
export * from "./scene/mod.ts";
export { SelectionError, type SelectionErrorCode, type SelectionReport } from "./select/mod.ts";
