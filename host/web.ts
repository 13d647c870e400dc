/**
 * Gantry in a browser: the same selection, scene and renderer, on a canvas.
 *
 * ```ts
 * import { axisAngle, boxMesh, type CanvasElement, openApp, standardMaterial } from "@gantry/gantry/web";
 *
 * export async function spinBox(canvas: CanvasElement): Promise<void> {
 *   const app = await openApp({ canvas, gpu: "high-performance" });
 *   const box = app.scene.add(boxMesh(), standardMaterial());
 *   app.fit();
 *   await app.run(({ time }) => box.setRotation(...axisAngle([0, 1, 0], time)));
 * }
 * ```
 *
 * @module
 */

import { CanvasApp } from "./web/canvas_app.ts";
import type { WebApp, WebAppOptions } from "./web/types.ts";

export type { CanvasElement } from "../platform/browser/mod.ts";
export { PlatformError, type PlatformErrorCode } from "../platform/error.ts";
export type { WindowEvent } from "../platform/window/events.ts";
export type { View } from "../renderer/mod.ts";
export { RhiError, type RhiErrorCode } from "../rhi/errors.ts";
export {
  type LoadOptions,
  type LoadProgress,
  type LoadStage,
  parseModel,
  type ParseOptions,
} from "../scene/gltf/mod.ts";
export * from "../scene/mod.ts";
export { SelectionError, type SelectionErrorCode, type SelectionReport } from "../select/mod.ts";
export type { Controls, RunReport } from "./app/types.ts";
export type { DeviceEvent, Frame, GpuEvent, RunOptions } from "./gpu.ts";
export type { WebApp, WebAppOptions, WebGpu } from "./web/types.ts";

/**
 * Opens the best GPU that the browser offers, with a scene, a camera and orbit controls on a canvas.
 * The message of either error is fit to show on the page.
 *
 * @throws {PlatformError} if the browser has no WebGPU, or `canvas` is not a canvas.
 * @throws {SelectionError} if no adapter qualifies, or `gpu` is wrong.
 */
export async function openApp(options: WebAppOptions): Promise<WebApp> {
  return await CanvasApp.open(options);
}
