/** From points of the world to a view's pixels, and from pixels to rays. */

import { requireAtLeast, requireNumbers } from "./error.ts";
import { halfHeightOf, MIN_SIZE, type Projection } from "./projection.ts";
import {
  add,
  applyBasis,
  direction,
  dot,
  type Quaternion,
  rotationBasis,
  subtract,
  type Vec3,
} from "./vector.ts";

/** The size of a view, in the same pixels as the positions that go with it. */
export interface ViewSize {
  /** From left to right. */
  readonly width: number;
  /** From top to bottom. */
  readonly height: number;
}

/** Where a point appears in a view. It may lie beyond the edges. */
export interface ProjectedPoint {
  /** Pixels from the view's left edge. */
  readonly x: number;
  /** Pixels from the view's top edge. */
  readonly y: number;
  /** How far ahead of the camera it is, in metres along the line of sight. */
  readonly depth: number;
}

/** A half-line in the world. */
export interface Ray {
  /** Where it starts. */
  readonly origin: Vec3;
  /** A unit vector. */
  readonly direction: Vec3;
}

/** The part of a camera that decides where things appear. */
interface Viewpoint {
  readonly projection: Projection;
  readonly worldPosition: Vec3;
  readonly worldRotation: Quaternion;
}

export function projectPoint(
  camera: Viewpoint,
  point: Vec3,
  view: ViewSize,
): ProjectedPoint | undefined {
  requireNumbers("a point to project", point, 3);
  checkViewSize(view);
  const { projection } = camera;
  const [right, up, back] = rotationBasis(camera.worldRotation);
  const offset = subtract(point, camera.worldPosition);
  const depth = -dot(offset, back);
  const isParallel = projection.type === "orthographic";
  if (depth < projection.near || (isParallel && depth > projection.far)) return undefined;
  const pixelsPerMetre = view.height / 2 / halfHeightOf(projection) / (isParallel ? 1 : depth);
  return {
    x: view.width / 2 + dot(offset, right) * pixelsPerMetre,
    y: view.height / 2 - dot(offset, up) * pixelsPerMetre,
    depth,
  };
}

export function rayThrough(camera: Viewpoint, x: number, y: number, view: ViewSize): Ray {
  requireNumbers("a ray's pixel", [x, y], 2);
  checkViewSize(view);
  const { projection } = camera;
  const basis = rotationBasis(camera.worldRotation);
  const metresPerPixel = 2 * halfHeightOf(projection) / view.height;
  const right = (x - view.width / 2) * metresPerPixel;
  const up = (view.height / 2 - y) * metresPerPixel;
  const eye = camera.worldPosition;
  if (projection.type === "perspective") {
    return { origin: eye, direction: direction(applyBasis(basis, [right, up, -1]))! };
  }
  const origin = add(eye, applyBasis(basis, [right, up, -projection.near]));
  return { origin, direction: applyBasis(basis, [0, 0, -1]) };
}

function checkViewSize(view: ViewSize): void {
  requireAtLeast("a view's width", view?.width, MIN_SIZE);
  requireAtLeast("a view's height", view.height, MIN_SIZE);
}
