import type { WindowSize } from "../../platform/window/mod.ts";
import { type View, viewportOf } from "../../renderer/frame/options.ts";
import { requireNumbers } from "../../scene/error.ts";
import type { Camera, Hit, Ray, RaycastOptions, Scene } from "../../scene/mod.ts";
import { checkRaycastOptions } from "../../scene/picking/raycast.ts";
import { dot, rotationBasis } from "../../scene/vector.ts";
import { contains } from "../rectangle.ts";

/** What shows at a place of the frame. */
export interface PickHit extends Hit {
  /** The view that shows it. */
  readonly view: View;
}

/** Physical pixels from the frame's top left. */
export interface Place {
  readonly x: number;
  readonly y: number;
}

/** What a frame of `size` shows at a place. */
export function pickIn(
  scene: Scene,
  views: readonly View[],
  size: WindowSize,
  { x, y }: Place,
  options: RaycastOptions,
): PickHit | undefined {
  requireNumbers("the place to pick", [x, y], 2);
  checkRaycastOptions(options);
  for (const view of views.toReversed()) {
    const viewport = viewportOf(view, size.width, size.height);
    if (!contains(viewport, x, y)) continue;
    const ray = view.camera.ray(x - viewport.x, y - viewport.y, viewport);
    const drawn = drawnPart(view.camera, ray);
    const near = Math.max(drawn.near, options.near ?? 0);
    const far = Math.min(drawn.far, options.far ?? Infinity);
    const hit = scene.raycast(ray, { ...options, near, far });
    if (hit) return { ...hit, view };
    // Without a background of its own, a view lets those before it show through.
    if (view.background) break;
  }
  return undefined;
}

/** The distances along a camera's ray between which it draws. */
function drawnPart({ projection, worldRotation }: Camera, ray: Ray): { near: number; far: number } {
  // An orthographic camera's rays start on its near plane.
  if (projection.type === "orthographic") return { near: 0, far: projection.far - projection.near };
  const [, , back] = rotationBasis(worldRotation);
  return { near: projection.near / -dot(ray.direction, back), far: Infinity };
}
