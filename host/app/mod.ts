import { LastingGpu } from "../loop/lasting_gpu.ts";
import { pickedSource } from "../sources/picked_source.ts";
import type { Source } from "../sources/source.ts";
import type { App, AppOptions } from "./types.ts";

/**
 * Opens a window on the best GPU that can draw in it, with a scene, a camera and orbit controls.
 *
 * ```ts
 * import { openApp, sphereMesh, standardMaterial } from "@gantry/gantry";
 *
 * export async function drawSphere(): Promise<Uint8Array> {
 *   await using app = await openApp({ headless: true, size: { width: 512, height: 512 } });
 *   app.scene.add(sphereMesh(), standardMaterial({ metallic: 1, roughness: 0.2 }));
 *   app.fit();
 *   return await app.screenshot();
 * }
 * ```
 *
 * @throws {SelectionError} if no adapter qualifies, or `gpu` is wrong.
 * @throws {PlatformError} if the window cannot be opened, or `size` is wrong.
 */
export async function openApp(options: AppOptions = {}): Promise<App> {
  return await openAppOn(pickedSource({ ...options, window: !options.headless }), options);
}

/** Opens an app on any source of devices. The renderer loads while the GPU opens. */
export async function openAppOn(source: Source, options: AppOptions): Promise<App> {
  const [gpu, { Application }] = await Promise.all([
    LastingGpu.open(source, options),
    loadApplication(),
  ]);
  return await Application.open(gpu, options);
}

let loading: Promise<typeof import("./application.ts")> | undefined;

/** The code of an app, with that of the scene and the renderer. */
export function loadApplication(): NonNullable<typeof loading> {
  return loading ??= import("./application.ts");
}
