/**
 * Gantry in a browser: the same app as in a window, on a canvas.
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

import type { CanvasElement } from "../platform/browser/mod.ts";
import { Application } from "./app/application.ts";
import type { App, AppOptions } from "./app/types.ts";
import { LastingGpu } from "./loop/lasting_gpu.ts";
import { canvasSource } from "./sources/canvas_source.ts";

export * from "./common_api.ts";
export type { CanvasElement };

/** How to open an {@link App} on a canvas. */
export interface CanvasAppOptions
  extends Omit<AppOptions, "headless" | "title" | "size" | "vsync" | "present" | "allowSwitching"> {
  /** Where to draw. CSS sets its size, and Gantry gives it that many physical pixels. */
  readonly canvas: CanvasElement;
  /** Whether the Escape key stops the frame loop. Default false. */
  readonly escapeStops?: boolean;
}

/**
 * Opens the best GPU that the browser offers, with a scene, a camera and orbit controls on a canvas.
 * The message of either error is fit to show on the page.
 *
 * @throws {PlatformError} if the browser has no WebGPU, or `canvas` is not a canvas.
 * @throws {SelectionError} if no adapter qualifies, or `gpu` is wrong.
 */
export async function openApp(options: CanvasAppOptions): Promise<App> {
  const source = canvasSource(options);
  const gpu = await LastingGpu.open(source, { escapeStops: options.escapeStops ?? false });
  source.screen.listen((event) => gpu.receive(event));
  return await Application.open(gpu, options);
}
