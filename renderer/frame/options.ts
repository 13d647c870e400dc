import type { Rectangle, Surface, TextureHandle, TimestampsHandle } from "../../rhi/mod.ts";
import { requireFloats } from "../../scene/error.ts";
import { Camera, type Color, type ColorWithAlpha, type Texture } from "../../scene/mod.ts";
import type { Pass } from "./user_pass.ts";

/** A camera, and the part of the target that shows what it sees. */
export interface View {
  /** The point of view. The area's shape gives the aspect ratio. */
  readonly camera: Camera;
  /** In fractions of the target, from its top left; all of it by default. */
  readonly area?: Rectangle;
  /** Fills its area first, so that an inset covers what is under it. By default nothing does. */
  readonly background?: Color;
}

/** A rectangle of an {@link Overlay}, in pixels from the top left of the target. */
export interface OverlayQuad extends Rectangle {
  /** Its colour, which multiplies the atlas where there is a `source`. */
  readonly color: ColorWithAlpha;
  /** The top left of its pixels in the atlas. They are copied one to one, so text stays crisp. */
  readonly source?: readonly [x: number, y: number];
  /** The size of those pixels, if they are to be stretched over the quad with the atlas's filters. */
  readonly sourceSize?: readonly [width: number, height: number];
  /** Rounds the corners, unless pixels are copied one to one. */
  readonly radius?: number;
}

/** Flat quads, blended in order over the views. It is uploaded again when it is a new object. */
export interface Overlay {
  /** The pixels of glyphs and icons. */
  readonly atlas: Texture;
  /** From back to front. */
  readonly quads: readonly OverlayQuad[];
}

/** Where and how to draw one frame. */
export interface FrameOptions {
  /**
   * A surface, which is acquired and presented, or a texture with the `attachment` usage. Colours
   * are written linear, so choose an `-srgb` format for a picture.
   */
  readonly target: Surface | TextureHandle;
  /** Drawn in order, each with depth of its own. */
  readonly views: readonly View[];
  /** Samples per pixel; 4 by default. */
  readonly samples?: 1 | 4;
  /** Drawn last. */
  readonly overlay?: Overlay;
  /** Drawn in order, under `overlay`. Only those that the last frame lacked are uploaded. */
  readonly overlays?: readonly Overlay[];
  /** Whether objects out of view are skipped, which changes no pixel; true by default. */
  readonly culling?: boolean;
  /** Whether meshes are drawn with all their triangles, however small they look; false by default. */
  readonly fullDetail?: boolean;
  /** Receives the start of the frame's GPU work at index 0, and its end at 1. */
  readonly timestamps?: TimestampsHandle;
  /** Your own passes. Those at one point of the frame run in this order. */
  readonly passes?: readonly Pass[];
  /**
   * Whether an edit that needs many new pipelines, such as turning the environment on, may show a
   * few frames late instead of stalling this one. False by default: every frame is complete.
   */
  readonly mayLag?: boolean;
  /**
   * Whether to skip a frame that would look like the last one, if that had this option too. Such
   * frames never lag. False by default.
   */
  readonly onlyIfChanged?: boolean;
}

/** The pixels of a view's area. Edges are rounded, so areas that touch leave no seam. */
export function viewportOf(view: View, width: number, height: number): Rectangle {
  const { camera, area, background } = view;
  if (!(camera instanceof Camera)) throw new TypeError("Cannot draw a view: give { camera }");
  if (background) requireFloats("a view's background", background, 3);
  if (!area) return { x: 0, y: 0, width, height };
  const edges = [area.x, area.y, area.x + area.width, area.y + area.height];
  if (!(area.width > 0 && area.height > 0 && edges.every((at) => at >= 0 && at <= 1 + 1e-9))) {
    throw new RangeError(
      `Cannot draw a view in the area ${
        JSON.stringify(area)
      }: give fractions of the target, 0 to 1`,
    );
  }
  const [x, y, right, bottom] = edges.map((at, i) => Math.round(at * (i % 2 ? height : width)));
  return { x, y, width: right - x, height: bottom - y };
}

/** All of a frame's overlays, from back to front. */
export function overlaysOf(
  { overlay, overlays = [] }: Pick<FrameOptions, "overlay" | "overlays">,
): readonly Overlay[] {
  return overlay ? [...overlays, overlay] : overlays;
}

export function checkPasses(passes: readonly Pass[]): void {
  passes.forEach((pass, index) => {
    if (!["before", "scene", "post"].includes(pass?.at) || typeof pass.setup !== "function") {
      throw new TypeError('Cannot run a pass: give { at, setup }, at "before", "scene" or "post"');
    }
    if (passes.indexOf(pass) !== index) {
      throw new TypeError("Cannot run a pass twice in one frame: give a copy, as in { ...pass }");
    }
  });
}
