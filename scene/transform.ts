import { requireFloats, requireKnown, requireNumbers, SceneError } from "./error.ts";
import {
  add,
  applyBasis,
  type Basis,
  basisRotation,
  cross,
  direction,
  dot,
  length,
  perpendicular,
  type Quaternion,
  rotationBasis,
  scale,
  subtract,
  type Vec3,
} from "./vector.ts";

/** An affine transform as 16 numbers in column-major order, as in glTF. */
export type Matrix = ArrayLike<number>;

/** Where something stands. What is left out is the identity. */
export interface Placement {
  /** In metres, with the full precision of a JavaScript number. */
  readonly position?: Vec3;
  /** Applied after the scale. */
  readonly rotation?: Quaternion;
  /** One factor, or one for each axis. A negative factor mirrors. */
  readonly scale?: Vec3 | number;
}

/** A linear map followed by a translation. */
export interface Affine {
  readonly basis: Basis;
  readonly position: Vec3;
}

/**
 * A linear map as a rotation times an upper-triangular matrix, whose diagonal is the scale and
 * whose other entries (xy, xz, yz) are the shear. Every matrix has this form, so nested glTF nodes
 * flatten exactly, yet rotating an object writes four numbers and computes nothing.
 */
export interface Shape {
  readonly rotation: Quaternion;
  readonly scale: Vec3;
  readonly shear: Vec3;
}

export function shapeBasis({ rotation, scale: [x, y, z], shear: [xy, xz, yz] }: Shape): Basis {
  const axes = rotationBasis(rotation);
  return [scale(axes[0], x), applyBasis(axes, [xy, y, 0]), applyBasis(axes, [xz, yz, z])];
}

/** Gram-Schmidt, with a free choice of axis wherever the map flattens space. */
export function basisShape([a, b, c]: Basis): Shape {
  const x = direction(a) ?? direction(cross(b, c)) ?? [1, 0, 0];
  const y = direction(subtract(b, scale(x, dot(b, x))), length(b) * 1e-9) ??
    direction(cross(c, x), length(c) * 1e-9) ?? perpendicular(x);
  const z = cross(x, y);
  return {
    rotation: basisRotation([x, y, z]),
    scale: [dot(a, x), dot(b, y), dot(c, z)],
    shear: [dot(b, x), dot(c, x), dot(c, y)],
  };
}

export function matrixAffine(m: Matrix): Affine {
  requireFloats("a matrix", m, 16);
  return {
    basis: [[m[0], m[1], m[2]], [m[4], m[5], m[6]], [m[8], m[9], m[10]]],
    position: [m[12], m[13], m[14]],
  };
}

/** The parts of a matrix. A column's length can overflow a float although its numbers do not. */
export function matrixParts(matrix: Matrix): Shape & { readonly position: Vec3 } {
  const { basis, position } = matrixAffine(matrix);
  requireFloats("a matrix's scale", basis.map(length), 3);
  return { position, ...basisShape(basis) };
}

export function applyAffine({ basis, position }: Affine, point: Vec3): Vec3 {
  return add(applyBasis(basis, point), position);
}

/** The matrix that applies `inner` and then `outer`. */
export function compose(outer: Affine, inner: Affine): number[] {
  const columns = inner.basis.flatMap((axis) => [...applyBasis(outer.basis, axis), 0]);
  return [...columns, ...applyAffine(outer, inner.position), 1];
}

export function unitQuaternion(rotation: Quaternion): Quaternion {
  requireNumbers("a rotation", rotation, 4);
  const [x, y, z, w] = rotation;
  const size = Math.hypot(x, y, z, w);
  if (size === 0) {
    throw new SceneError("invalid-value", "Cannot set a rotation of all zeros: none is 0, 0, 0, 1");
  }
  return [x / size, y / size, z / size, w / size];
}

export function unitDirection(what: string, vector: Vec3): Vec3 {
  requireNumbers(what, vector, 3);
  const unit = direction(vector);
  if (unit) return unit;
  throw new SceneError("invalid-value", `Cannot set ${what} to [0,0,0]: it points nowhere`);
}

/** The rotation by `radians` around `axis`, counter-clockwise when the axis points at you. */
export function axisAngle(axis: Vec3, radians: number): Quaternion {
  const along = scale(unitDirection("an axis", axis), Math.sin(radians / 2));
  return [...along, Math.cos(radians / 2)];
}

/** What objects and placed models have in common. */
export interface Placeable {
  /** Moves it, in metres. */
  setPosition(x: number, y: number, z: number): void;
  /** Turns it by a quaternion, such as one from {@link axisAngle}. */
  setRotation(x: number, y: number, z: number, w: number): void;
  /** Scales it, by `x` on every axis when that is the only argument. */
  setScale(x: number, y?: number, z?: number): void;
}

const PLACEMENT_OPTIONS = ["position", "rotation", "scale"];

export function checkPlacement(placement: Placement): void {
  requireKnown("a placement", placement, PLACEMENT_OPTIONS);
  const { position, rotation, scale } = placement;
  if (position !== undefined) requireFloats("a position", position, 3);
  if (rotation !== undefined) unitQuaternion(rotation);
  if (typeof scale === "number") requireFloats("a scale", [scale], 1);
  else if (scale !== undefined) requireFloats("a scale", scale, 3);
}

export function place(target: Placeable, { position, rotation, scale }: Placement): void {
  if (position) target.setPosition(position[0], position[1], position[2]);
  if (rotation) target.setRotation(rotation[0], rotation[1], rotation[2], rotation[3]);
  if (typeof scale === "number") target.setScale(scale);
  else if (scale) target.setScale(scale[0], scale[1], scale[2]);
}
