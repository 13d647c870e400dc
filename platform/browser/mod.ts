/**
 * The platform's edge in a browser: a canvas for a window, and adapters through `requestAdapter`.
 *
 * @module
 */

export { nextAnimationFrame } from "./animation_frame.ts";
export { CanvasWindow } from "./canvas_window.ts";
export type { CanvasElement } from "./dom.ts";
export { type BrowserGpu, BrowserGpuPicker } from "./picker.ts";
export { encodePng } from "./png.ts";
