import { requireAtLeast, requireChoice, requireFloats, requireRange, SceneError } from "./error.ts";
import { warnOfUnknown } from "./options.ts";

/** A perspective with no far plane. */
export interface Perspective {
  /** Selects this projection. */
  readonly type: "perspective";
  /** The vertical field of view in radians. */
  readonly fovY: number;
  /** The least distance that is drawn. Depth is reversed, so a tiny one costs no precision. */
  readonly near: number;
}

/** A parallel projection. */
export interface Orthographic {
  /** Selects this projection. */
  readonly type: "orthographic";
  /** How many metres the view shows from bottom to top. */
  readonly height: number;
  /** The least distance that is drawn; it may be negative. */
  readonly near: number;
  /** The greatest distance that is drawn. */
  readonly far: number;
}

/** How a camera maps space to its view, whose own shape sets the width. */
export type Projection = Perspective | Orthographic;

/** The limits of a field of view, in radians. */
export const MIN_FOV = 1e-6;
export const MAX_FOV = 3.14;
/** The least size that a projection can divide by. */
export const MIN_SIZE = 1e-20;

const PERSPECTIVE_OPTIONS = ["type", "fovY", "near"];
const ORTHOGRAPHIC_OPTIONS = ["type", "height", "near", "far"];

export function checkProjection(projection: Projection): void {
  requireChoice("a projection's type", projection.type, ["perspective", "orthographic"]);
  if (projection.type === "perspective") {
    warnOfUnknown("a perspective", projection, PERSPECTIVE_OPTIONS);
    requireRange("a field of view in radians", projection.fovY, MIN_FOV, MAX_FOV);
    requireAtLeast("a near distance", projection.near, MIN_SIZE);
    return;
  }
  warnOfUnknown("an orthographic projection", projection, ORTHOGRAPHIC_OPTIONS);
  const { height, near, far } = projection;
  requireAtLeast("an orthographic height", height, MIN_SIZE);
  requireFloats("the near and far distances", [near, far], 2);
  if (far <= near) {
    throw new SceneError("invalid-value", `Cannot set far to ${far}: near is ${near}`);
  }
}

/** Half the height of the view in metres: one metre ahead, or anywhere if it is orthographic. */
export function halfHeightOf(projection: Projection): number {
  return projection.type === "perspective" ? Math.tan(projection.fovY / 2) : projection.height / 2;
}

/** From a camera's space to WebGPU's clip space, with depth 1 at the near plane and 0 at the far. */
export function projectionMatrix(projection: Projection, aspect: number): number[] {
  requireAtLeast("an aspect", aspect, MIN_SIZE);
  const y = 1 / halfHeightOf(projection);
  const sides = [y / aspect, 0, 0, 0, 0, y, 0, 0];
  if (projection.type === "perspective") return [...sides, 0, 0, 0, -1, 0, 0, projection.near, 0];
  const { near, far } = projection;
  return [...sides, 0, 0, 1 / (far - near), 0, 0, 0, far / (far - near), 1];
}
