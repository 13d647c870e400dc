/**
 * The model viewer of the `gantry` command and of the example page, for any app. It is written with
 * nothing but what the other entry points export.
 *
 * ```ts
 * import { loadModel, openApp } from "@gantry/gantry";
 * import { Viewer } from "@gantry/gantry/viewer";
 *
 * export async function view(path: string): Promise<void> {
 *   await using app = await openApp();
 *   const viewer = new Viewer(app, { ground: true, background: "auto" });
 *   viewer.show(await loadModel(path));
 *   await viewer.run();
 * }
 * ```
 *
 * @module
 */

export type { CameraSettings } from "./camera_rig.ts";
export { countModel, type ModelCounts } from "./counts.ts";
export { dimLights } from "./dimming.ts";
export { blobLoaders, type Loaders } from "./files.ts";
export type { ViewerOptions } from "./options.ts";
export { type Stage, stageModel, type StageOptions } from "./stage.ts";
export type { Background, Surroundings } from "./surroundings.ts";
export { Viewer } from "./viewer.ts";
export { StrictError } from "./warnings.ts";
