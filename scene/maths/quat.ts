/**
 * Rotations as unit quaternions `[x, y, z, w]`, in f64. Each function gives a new value.
 *
 * @module
 */

import { requireNumbers } from "../error.ts";
import { axisAngle, lookRotation, unitDirection, unitQuaternion } from "../transform.ts";
import {
  add,
  cross,
  direction,
  dot,
  perpendicular,
  type Quaternion,
  scale,
  type Vec3,
} from "../vector.ts";

export { axisAngle };

/** No rotation. */
export function identity(): Quaternion {
  return [0, 0, 0, 1];
}

/** The same rotation with a length of 1. */
export function normalize(a: Quaternion): Quaternion {
  return unitQuaternion(a);
}

/** The rotation that turns by `b` and then by `a`. */
export function multiply([ax, ay, az, aw]: Quaternion, [bx, by, bz, bw]: Quaternion): Quaternion {
  return [
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by + ay * bw + az * bx - ax * bz,
    aw * bz + az * bw + ax * by - ay * bx,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

/** The rotation that undoes `a`. */
export function invert([x, y, z, w]: Quaternion): Quaternion {
  return [-x, -y, -z, w];
}

/** The angle of the shortest turn from `a` to `b`, from 0 to π. */
export function angle(a: Quaternion, b: Quaternion): number {
  const [x, y, z, w] = multiply(invert(a), b);
  return 2 * Math.atan2(Math.hypot(x, y, z), Math.abs(w));
}

/** The rotation `t` of the way from `a` to `b`, by the shortest turn at a steady speed. */
export function slerp(a: Quaternion, b: Quaternion, t: number): Quaternion {
  const [x, y, z, w] = multiply(invert(a), b);
  const axis = direction([x, y, z]);
  if (!axis) return [...a];
  return multiply(a, axisAngle(axis, (w < 0 ? -t : t) * angle(a, b)));
}

/** Yaw around Y, then pitch around the turned X, then roll around the turned Z, in radians. */
export function yawPitchRoll(yaw: number, pitch = 0, roll = 0): Quaternion {
  const heading = multiply(axisAngle([0, 1, 0], yaw), axisAngle([1, 0, 0], pitch));
  return multiply(heading, axisAngle([0, 0, 1], roll));
}

/** The shortest turn that takes one direction to another. */
export function between(from: Vec3, to: Vec3): Quaternion {
  const start = unitDirection("a direction to turn from", from);
  const halfway = direction(add(start, unitDirection("a direction to turn to", to)), 1e-8);
  if (!halfway) return [...perpendicular(start), 0];
  return unitQuaternion([...cross(start, halfway), dot(start, halfway)]);
}

/** The rotation that points -Z along `forward`, with +Y as near to `up` as it can be. */
export function lookAlong(forward: Vec3, up: Vec3 = [0, 1, 0]): Quaternion {
  requireNumbers("an up direction", up, 3);
  return lookRotation(scale(unitDirection("a direction to look along", forward), -1), up);
}
