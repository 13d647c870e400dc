/** Places a camera so that something fills its view. */

import { boundsCenter, boundsExtent } from "../scene/bounds.ts";
import { requireNumbers } from "../scene/error.ts";
import { type Bounds, Camera, type Model, quat, type Vec3 } from "../scene/mod.ts";
import { add, applyBasis, length, rotationBasis, scale } from "../scene/vector.ts";

/** The near plane, as a part of the distance to the target. */
export const NEAR = 1e-3;
/** The part of the view's width or height that is filled. */
const FILL = 0.88;
/** A model with more vertices than this is framed by its box, which takes no time. */
const MAX_VERTICES = 1_000_000;
const CENTERING_STEPS = 3;
const DEGREE = Math.PI / 180;

/** The shape of what is framed. */
interface Outline {
  readonly center: Vec3;
  /** Half the size of its box. */
  readonly extent: Vec3;
  /** The greatest dot product of `direction` with the way from the centre to any of its points. */
  reach(direction: Vec3): number;
}

/** The side that something is seen from, in radians. */
export interface Side {
  /** Around +Y: 0 is from +Z, which glTF models face, and a quarter turn is from +X. */
  readonly azimuth: number;
  /** Above the horizon. */
  readonly elevation: number;
}

/** A camera with a long lens, which shows a thing in its true proportions. */
export function viewerCamera(): Camera {
  return new Camera({ projection: { type: "perspective", fovY: 30 * DEGREE, near: 0.01 } });
}

/** Undefined for an empty model. That of one which is turning holds it at every angle. */
export function outlineOf(subject: Bounds | Model, isTurning = false): Outline | undefined {
  const [bounds, parts] = "parts" in subject ? [subject.bounds, subject.parts] : [subject, []];
  if (!bounds) return undefined;
  const center = boundsCenter(bounds);
  const isPoint = length(boundsExtent(bounds)) === 0;
  const extent: Vec3 = isPoint ? [1, 1, 1] : boundsExtent(bounds);
  const vertices = parts.reduce((sum, { mesh }) => sum + mesh.vertexCount, 0);
  // Every point that turns comes to face every level direction, so all are laid along +X.
  const laid = ([x, y, z]: Vec3): Vec3 => isTurning ? [Math.hypot(x, z), y, 0] : [x, y, z];
  const boxReach = (direction: Vec3): number =>
    laid(direction).reduce((sum, part, axis) => sum + Math.abs(part) * laid(extent)[axis], 0);
  if (isPoint || vertices === 0 || vertices > MAX_VERTICES) {
    return { center, extent, reach: boxReach };
  }

  const points = new Float64Array(vertices * 3);
  let end = 0;
  for (const { mesh: { positions: p }, matrix: m } of parts) {
    for (let at = 0; at < p.length; at += 3) {
      for (let row = 0; row < 3; row++) {
        points[end++] = m[row] * p[at] + m[4 + row] * p[at + 1] + m[8 + row] * p[at + 2] +
          (m[12 + row] - center[row]);
      }
    }
  }
  for (let at = 0; isTurning && at < points.length; at += 3) {
    points[at] = Math.hypot(points[at], points[at + 2]);
  }
  // The box leaves out vertices that no triangle uses.
  const reach = (way: Vec3): number => Math.min(boxReach(way), farthest(points, laid(way)));
  return { center, extent, reach };
}

function farthest(points: Float64Array, [x, y, z]: Vec3): number {
  let most = -Infinity;
  for (let at = 0; at < points.length; at += 3) {
    most = Math.max(most, x * points[at] + y * points[at + 1] + z * points[at + 2]);
  }
  return most;
}

export function turnToSide(camera: Camera, { azimuth, elevation }: Side): void {
  requireNumbers("the azimuth and elevation to look from", [azimuth, elevation], 2);
  camera.worldRotation = quat.yawPitchRoll(azimuth, -elevation);
}

/**
 * Turns a camera to look from the front right and above; glTF models face +Z. It looks more steeply
 * down on what lies flat, and more squarely at what stands flat.
 */
export function turnToThreeQuarterView(camera: Camera, { extent: [x, y, z] }: Outline): void {
  const flatness = (thickness: number, edge: number): number =>
    thickness < edge / 2 ? 1 - 2 * thickness / edge : 0;
  const lying = flatness(y, Math.min(x, z));
  const standing = flatness(z, Math.min(x, y));
  const around = (32 - 20 * standing) * DEGREE;
  const up = (27 + 15 * lying - 19 * standing) * DEGREE;
  const position: Vec3 = [Math.sin(around), Math.tan(up), Math.cos(around)];
  camera.worldRotation = new Camera({ position, target: [0, 0, 0] }).rotation;
}

/**
 * Moves a camera, without turning it, until the outline is centred in a view that is `aspect` times
 * as wide as high, and fills it. Gives the point that it then looks at.
 */
export function frameCamera(camera: Camera, outline: Outline, aspect: number): Vec3 {
  const { projection } = camera;
  const basis = rotationBasis(camera.worldRotation);
  const [right, up, back] = basis;
  const shape = aspect > 0 && aspect < Infinity ? aspect : 1;
  const radius = length(outline.extent);
  /** Two planes that lean in towards the camera by `slope` hold the outline between them. */
  const between = (axis: Vec3, slope: number): { middle: number; half: number } => {
    const [plus, minus] = [1, -1].map((side) =>
      outline.reach(add(scale(axis, side), scale(back, slope)))
    );
    return { middle: (plus - minus) / 2, half: (plus + minus) / 2 };
  };

  const slope = projection.type === "perspective" ? Math.tan(projection.fovY / 2) * FILL : 0;
  let across = between(right, slope * shape);
  let down = between(up, slope);
  const half = Math.max(across.half / shape, down.half);
  let distance = 2 * radius;
  if (projection.type === "perspective") {
    // What points straight at the camera would otherwise touch it.
    distance = Math.max(half / slope, outline.reach(back) + radius / 10);
    // The planes of the direction that is not filled lean less, and meet at the camera too.
    for (let step = 0; step < CENTERING_STEPS; step++) {
      across = between(right, across.half / distance);
      down = between(up, down.half / distance);
    }
    camera.projection = { ...projection, near: distance * NEAR };
  } else {
    const height = 2 * (half || radius) / FILL;
    camera.projection = { type: "orthographic", height, near: 0, far: 2 * distance };
  }
  const target = add(outline.center, applyBasis(basis, [across.middle, down.middle, 0]));
  camera.worldPosition = add(target, scale(back, distance));
  return target;
}
