/**
 * Draws a scene's snapshots through the hardware interface.
 *
 * @module
 */
export type { RendererOptions } from "./core.ts";
export type { FrameOptions, Overlay, OverlayQuad, View } from "./frame/options.ts";
export type * from "./frame/user_pass.ts";
export type { Optimisations } from "./optimisations.ts";
export { Renderer } from "./renderer.ts";
