/**
 * Which cascades a camera needs of a directional light. The last covers all that can have a shadow.
 * The others are rungs: their widths come from a fixed ladder of sizes, and each covers the points
 * within some distance of the camera. So moving the camera never changes the size of a texel, and a
 * rung is added or dropped only when no visible point would use it.
 */

import type { Bounds } from "../../scene/bounds.ts";
import { add, scale, subtract, type Vec3 } from "../../scene/vector.ts";
import type { Frustum } from "../world/frustum.ts";
import {
  boxAround,
  boxIn,
  distanceTo,
  pointIn,
  sharedCorners,
  type Space,
  swept,
  unionOf,
} from "./boxes.ts";
import type { SceneExtent } from "./scene_extent.ts";

/** Each rung is this much wider than the one before. */
const RATIO = 4;
/** The radius of the sphere that a rung must hold, in widths. The rest lets the camera move. */
const RADIUS = 0.4;
/** The first rung reaches at least this many times as far as the camera's near plane. */
const NEAR_PLANES = 16;
/** When the ladder is too long, its first rung reaches at most this many typical casters far. */
const TYPICAL_CASTERS = 16;
/** The last cascade's width goes in steps of this, and leaves some room for the filter. */
const STEP = Math.SQRT2;
const ROOM = 1.06;
const MIN_WIDTH = 1e-9;

export interface CascadeFit {
  /** In metres. */
  readonly width: number;
  /** What it must hold, in the light's space. Casters nearer to the light are always held. */
  readonly box: Bounds;
  /** How far from the camera it serves. */
  readonly reach: number;
}

interface CascadeNeeds {
  /** The light shines along its third axis. */
  readonly space: Space;
  readonly camera: Frustum;
  readonly extent: SceneExtent;
  readonly most: number;
  /** That of the last cascade in the frame before. */
  readonly lastWidth: number | undefined;
}

/** From the nearest to the farthest. */
export function fitCascades(needs: CascadeNeeds): CascadeFit[] {
  const { space, camera, extent, lastWidth } = needs;
  const core = boxIn(space, extent.core);
  const shadowed = swept(extent.core, space.axes[2], extent.whole);
  if (camera.orthographic) return fitParallelView(needs, core, shadowed);
  const last = { width: widthFor(spanOf(core), lastWidth), box: core, reach: Infinity };
  return [...fitRungs(needs, core, distanceTo(shadowed, camera.eye), last.width), last];
}

function fitRungs(
  { space, camera, extent, most }: CascadeNeeds,
  core: Bounds,
  nearest: number,
  lastWidth: number,
): CascadeFit[] {
  const sphere = sphereAroundView(camera);
  const reachPerWidth = RADIUS / sphere.radius;
  const rungAt = (width: number): number => Math.log2(width) / Math.log2(RATIO);
  const lowest = Math.ceil(rungAt(Math.max(nearest, NEAR_PLANES * camera.near) / reachPerWidth));
  const highest = Math.floor(rungAt(lastWidth / 2));
  // A ladder that is too long loses its nearest rungs, as long as ordinary casters stay sharp.
  const sharpEnough = Math.floor(rungAt(TYPICAL_CASTERS * extent.typicalSize / reachPerWidth));
  const first = Math.max(lowest, Math.min(highest - most + 2, sharpEnough));

  const fits: CascadeFit[] = [];
  for (let rung = first; rung <= Math.min(highest, first + most - 2); rung++) {
    const width = RATIO ** rung;
    const reach = width * reachPerWidth;
    const center = pointIn(space, add(camera.eye, scale(camera.forward, reach * sphere.ahead)));
    const radius = RADIUS * width;
    const box = heldOf(core, boxAround(center, [radius, radius, radius]));
    if (box) fits.push({ width, box, reach });
  }
  return fits;
}

/** The least sphere around all in view that is within a metre of the eye. */
function sphereAroundView({ halfWidth, halfHeight }: Frustum): { ahead: number; radius: number } {
  const angle = Math.atan(Math.hypot(halfWidth, halfHeight));
  if (angle > Math.PI / 4) return { ahead: Math.cos(angle), radius: Math.sin(angle) };
  const radius = 1 / (2 * Math.cos(angle));
  return { ahead: radius, radius };
}

/** Without perspective all pixels are the same size, so one cascade serves. */
function fitParallelView(needs: CascadeNeeds, core: Bounds, shadowed: Bounds): CascadeFit[] {
  const { eye, right, up, forward, halfWidth, halfHeight, near, far } = needs.camera;
  const view: Bounds = { min: [-halfWidth, -halfHeight, near], max: [halfWidth, halfHeight, far] };
  const corners = sharedCorners({ origin: eye, axes: [right, up, forward] }, view, shadowed)
    .map((corner) => pointIn(needs.space, corner));
  const seen = unionOf(corners.map((corner) => ({ min: corner, max: corner })));
  const box = seen && heldOf(core, seen);
  if (!box) return [];
  // No narrower than the view, or it would change as the camera pans over the scene's edge.
  const span = Math.max(spanOf(box), Math.min(spanOf(core), 2 * Math.hypot(halfWidth, halfHeight)));
  return [{ width: widthFor(span, needs.lastWidth), box, reach: Infinity }];
}

/** The part of the core that can shadow, or be shadowed in, a box. Both are in the light's space. */
function heldOf(core: Bounds, box: Bounds): Bounds | undefined {
  const [x, y] = [0, 1].map((axis) => Math.max(core.min[axis], box.min[axis]));
  const [right, top, far] = core.max.map((most, axis) => Math.min(most, box.max[axis]));
  return x <= right && y <= top ? { min: [x, y, far], max: [right, top, far] } : undefined;
}

function spanOf({ min, max }: Bounds): number {
  const [x, y]: Vec3 = subtract(max, min);
  return Math.max(x, y);
}

/**
 * The width may stay one step too large, so that a span that wavers around a step causes no
 * flicker.
 */
function widthFor(span: number, before: number | undefined): number {
  const needed = Math.max(ROOM * span, MIN_WIDTH);
  if (before !== undefined && needed <= before && before < needed * STEP * STEP) return before;
  return STEP ** Math.ceil(Math.log(needed) / Math.log(STEP));
}
