/**
 * The platform's edge in a browser: a canvas for a window, and adapters through `requestAdapter`.
 *
 * @module
 */

export { CanvasWindow } from "./canvas_window.ts";
export { type CanvasElement, encodePng, nextAnimationFrame } from "./dom.ts";
export { type BrowserGpu, BrowserGpuPicker } from "./picker.ts";
