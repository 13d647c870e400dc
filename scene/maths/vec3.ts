/**
 * Points and directions as `[x, y, z]`, in f64. Each function gives a new value.
 *
 * @module
 */

import type { Matrix } from "../transform.ts";
import {
  add,
  applyBasis,
  cross,
  direction,
  dot,
  length,
  type Quaternion,
  rotationBasis,
  scale,
  subtract,
  type Vec3,
} from "../vector.ts";

export { add, cross, dot, length, scale, subtract };

/** The product of each part with its counterpart. */
export function multiply(a: Vec3, b: Vec3): Vec3 {
  return [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
}

/** How far apart two points are. */
export function distance(a: Vec3, b: Vec3): number {
  return length(subtract(a, b));
}

/** The unit vector along `a`. The zero vector stays zero. */
export function normalize(a: Vec3): Vec3 {
  return direction(a) ?? [0, 0, 0];
}

/** The point `t` of the way from `a` to `b`. */
export function lerp(a: Vec3, b: Vec3, t: number): Vec3 {
  return t === 1 ? [...b] : add(a, scale(subtract(b, a), t));
}

/** The angle between two directions, from 0 to π. */
export function angle(a: Vec3, b: Vec3): number {
  return Math.atan2(length(cross(a, b)), dot(a, b));
}

/** `a` turned by a unit quaternion. */
export function rotate(a: Vec3, rotation: Quaternion): Vec3 {
  return applyBasis(rotationBasis(rotation), a);
}

/** A point moved by a column-major matrix, with the division that a projection needs. */
export function transformPoint([x, y, z]: Vec3, m: Matrix): Vec3 {
  const row = (i: number): number => m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i];
  const w = row(3);
  return [row(0) / w, row(1) / w, row(2) / w];
}

/** A direction turned and scaled by a column-major matrix, whose translation has no effect. */
export function transformDirection([x, y, z]: Vec3, m: Matrix): Vec3 {
  const row = (i: number): number => m[i] * x + m[4 + i] * y + m[8 + i] * z;
  return [row(0), row(1), row(2)];
}
