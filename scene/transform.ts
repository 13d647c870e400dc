import { AFFINE_POSITION } from "./basis_columns.ts";
import { requireFloats, requireNumbers, SceneError } from "./error.ts";
import { vectorAt } from "./typed_arrays.ts";
import {
  add,
  applyBasis,
  type Basis,
  basisRotation,
  cross,
  direction,
  dot,
  invertBasis,
  length,
  multiplyBases,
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

export const IDENTITY: Affine = { basis: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], position: [0, 0, 0] };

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

/** Refuses a matrix that floats cannot hold, or whose scale they cannot. It allocates nothing. */
export function checkMatrix(m: Matrix): void {
  requireFloats("a matrix", m, 16);
  for (let at = 0; at < 12; at += 4) {
    const size = Math.sqrt(m[at] * m[at] + m[at + 1] * m[at + 1] + m[at + 2] * m[at + 2]);
    if (Math.fround(size) === Infinity) requireFloats("a matrix's scale", [size], 1);
  }
}

/** The transform whose basis and then position start at `at`. */
export function affineAt(numbers: Float64Array, at: number): Affine {
  return {
    basis: [vectorAt(numbers, at), vectorAt(numbers, at + 3), vectorAt(numbers, at + 6)],
    position: vectorAt(numbers, at + AFFINE_POSITION),
  };
}

/** Transforms side by side, as {@link affineAt} reads them. */
export function affineNumbers(transforms: readonly Affine[]): Float64Array {
  return Float64Array.from(
    transforms.flatMap(({ basis, position }) => [...basis, position].flat()),
  );
}

export function affineMatrix({ basis: [x, y, z], position }: Affine): number[] {
  return [...x, 0, ...y, 0, ...z, 0, ...position, 1];
}

/**
 * The transform that gives `whole` when `outer` is applied after it. Undefined if `outer` flattens
 * space.
 */
export function relativeAffine(outer: Affine, whole: Affine): Affine | undefined {
  const inverse = invertBasis(outer.basis);
  if (!inverse) return undefined;
  return {
    basis: multiplyBases(inverse, whole.basis),
    // Subtracting first keeps the precision of two positions that are far out together.
    position: applyBasis(inverse, subtract(whole.position, outer.position)),
  };
}

/** As {@link relativeAffine}, but {@link IDENTITY} itself if the two differ only by rounding. */
export function offsetFrom(outer: Affine, whole: Affine): Affine | undefined {
  const near = (p: Vec3, q: Vec3): boolean => length(subtract(p, q)) <= length(p) * 1e-14;
  const coincide = near(outer.position, whole.position) &&
    outer.basis.every((axis, i) => near(axis, whole.basis[i]));
  return coincide ? IDENTITY : relativeAffine(outer, whole);
}

/** The rotation that looks along a basis's -Z with its +Y up, whatever its scale or mirroring. */
export function facingRotation([, up, back]: Basis): Quaternion {
  return lookRotation(direction(back) ?? [0, 0, 1], direction(up) ?? [0, 1, 0]);
}

/** The rotation whose +Z is the unit vector `back`. If `up` is along that, +X is on the right. */
export function lookRotation(back: Vec3, up: Vec3): Quaternion {
  const right = direction(cross(up, back), 1e-9) ??
    direction(subtract([1, 0, 0], scale(back, back[0])), 1e-3) ?? perpendicular(back);
  return basisRotation([right, cross(back, right), back]);
}

export function applyAffine({ basis, position }: Affine, point: Vec3): Vec3 {
  return add(applyBasis(basis, point), position);
}

/** The matrix that applies `inner` and then `outer`. */
export function multiplyAffines(outer: Affine, inner: Affine): number[] {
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

/** What can be moved, turned and scaled. */
export interface Placeable {
  /** Moves it, in metres. */
  setPosition(x: number, y: number, z: number): void;
  /** Turns it by a quaternion, such as one from {@link axisAngle}. */
  setRotation(x: number, y: number, z: number, w: number): void;
  /** Scales it, by `x` on every axis when that is the only argument. */
  setScale(x: number, y?: number, z?: number): void;
}

export function checkPlacement({ position, rotation, scale }: Placement): void {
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
