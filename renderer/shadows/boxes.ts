/** The geometry of boxes that shadow maps are fitted with. */

import { type Bounds, boundsCenter, boundsExtent, unionBounds } from "../../scene/bounds.ts";
import {
  add,
  applyBasis,
  type Basis,
  dot,
  length,
  scale,
  subtract,
  type Vec3,
} from "../../scene/vector.ts";
import type { Frustum } from "../world/frustum.ts";

/** Axes at right angles, and the point that they start from. */
export interface Space {
  readonly origin: Vec3;
  readonly axes: Basis;
}

const AXES = [0, 1, 2] as const;

const WORLD: Space = { origin: [0, 0, 0], axes: [[1, 0, 0], [0, 1, 0], [0, 0, 1]] };

function perAxis(valueOf: (axis: number) => number): Vec3 {
  return [valueOf(0), valueOf(1), valueOf(2)];
}

export function isSameVector(a: Vec3, b: Vec3): boolean {
  return a[0] === b[0] && a[1] === b[1] && a[2] === b[2];
}

export function pointIn({ origin, axes }: Space, point: Vec3): Vec3 {
  const offset = subtract(point, origin);
  return perAxis((axis) => dot(offset, axes[axis]));
}

export function pointOutOf({ origin, axes }: Space, point: Vec3): Vec3 {
  return add(origin, applyBasis(axes, point));
}

export function boxAround(center: Vec3, extent: Vec3): Bounds {
  return { min: subtract(center, extent), max: add(center, extent) };
}

/** A box in a space, around one in the world. */
export function boxIn(space: Space, box: Bounds): Bounds {
  const extent = boundsExtent(box);
  const reach = perAxis((axis) => reachAlong(space.axes[axis], extent));
  return boxAround(pointIn(space, boundsCenter(box)), reach);
}

export function unionOf(boxes: readonly (Bounds | undefined)[]): Bounds | undefined {
  return boxes.reduce((all, box) => box ? unionBounds(all, box) : all, undefined);
}

function overlapOf(a: Bounds, b: Bounds): Bounds | undefined {
  const min = perAxis((axis) => Math.max(a.min[axis], b.min[axis]));
  const max = perAxis((axis) => Math.min(a.max[axis], b.max[axis]));
  return AXES.every((axis) => min[axis] <= max[axis]) ? { min, max } : undefined;
}

export function distanceTo({ min, max }: Bounds, point: Vec3): number {
  return length(perAxis((axis) => Math.max(min[axis] - point[axis], point[axis] - max[axis], 0)));
}

/** A box around all that `box` passes through as it moves in a direction, until it leaves `outer`. */
export function swept(box: Bounds, direction: Vec3, outer: Bounds): Bounds {
  const distance = Math.min(...AXES.map((axis) => {
    const room = direction[axis] > 0
      ? outer.max[axis] - box.min[axis]
      : box.max[axis] - outer.min[axis];
    return direction[axis] === 0 ? Infinity : room / Math.abs(direction[axis]);
  }));
  const shift = scale(direction, distance);
  return overlapOf(
    unionBounds(box, { min: add(box.min, shift), max: add(box.max, shift) }),
    outer,
  )!;
}

/** Whether a box of the world may be in a frustum. */
export function touches({ planes, eye }: Frustum, box: Bounds): boolean {
  const center = subtract(boundsCenter(box), eye);
  const extent = boundsExtent(box);
  for (let at = 0; at < planes.length; at += 4) {
    const normal: Vec3 = [planes[at], planes[at + 1], planes[at + 2]];
    if (dot(normal, center) + planes[at + 3] + reachAlong(normal, extent) < 0) return false;
  }
  return true;
}

/** The corners, in the world, of what a box in a space shares with a box of the world. */
export function sharedCorners(space: Space, box: Bounds, other: Bounds): Vec3[] {
  return [...edgesWithin(space, box, WORLD, other), ...edgesWithin(WORLD, other, space, box)];
}

/** The ends of those parts of one box's edges that are inside another. */
function edgesWithin(space: Space, box: Bounds, outerSpace: Space, outer: Bounds): Vec3[] {
  const corners = Array.from({ length: 8 }, (_, bits) => {
    const corner = perAxis((axis) => (bits >> axis & 1 ? box.max : box.min)[axis]);
    return pointIn(outerSpace, pointOutOf(space, corner));
  });
  return corners
    .flatMap((corner, bits) =>
      AXES.flatMap((axis) => {
        return bits >> axis & 1 ? [] : clipped(corner, corners[bits | 1 << axis], outer);
      })
    )
    .map((point) => pointOutOf(outerSpace, point));
}

function clipped(from: Vec3, to: Vec3, { min, max }: Bounds): Vec3[] {
  const way = subtract(to, from);
  let enter = 0;
  let leave = 1;
  for (const axis of AXES) {
    if (way[axis] === 0) {
      if (from[axis] < min[axis] || from[axis] > max[axis]) return [];
      continue;
    }
    const crossings = [min, max].map((side) => (side[axis] - from[axis]) / way[axis]);
    enter = Math.max(enter, Math.min(...crossings));
    leave = Math.min(leave, Math.max(...crossings));
  }
  return enter > leave ? [] : [enter, leave].map((share) => add(from, scale(way, share)));
}

function reachAlong([x, y, z]: Vec3, extent: Vec3): number {
  return Math.abs(x) * extent[0] + Math.abs(y) * extent[1] + Math.abs(z) * extent[2];
}
