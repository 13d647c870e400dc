/**
 * Gantry's edge with the operating system: windows and input, and finding, opening and replacing
 * the GPU. Importing this module loads no native library.
 *
 * @module
 */

export { PlatformError, type PlatformErrorCode } from "./error.ts";
export { surveyGpus, type SurveyOptions } from "./gpu/list.ts";
export { GpuPicker } from "./gpu/picker.ts";
export type { GpuConfig, PickedGpu, RecoverOptions, SurfaceTarget } from "./gpu/types.ts";
export * from "./window/mod.ts";
