/**
 * Gantry opens a window, picks the right GPU and says why, and draws a scene on it.
 *
 * {@link openApp} is the whole stack. {@link openGpu} is for code that draws through the hardware
 * interface itself. Both carry on when the device is lost. Material graphs and the scene's side of
 * the renderer are in `@gantry/gantry/scene`.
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
export * from "./host/common_api.ts";
export { openGpu } from "./host/gpu.ts";
export { loadEnvironment } from "./host/load_environment.ts";
export { loadFont } from "./host/load_font.ts";
export { loadModel } from "./host/load_model.ts";
export { loadTexture } from "./host/load_texture.ts";
