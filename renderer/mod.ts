/**
 * Draws a scene's snapshots through the hardware interface.
 *
 * @module
 */
export type { FrameOptions, Overlay, OverlayQuad, View } from "./frame.ts";
export { Renderer, type RendererOptions } from "./renderer.ts";
