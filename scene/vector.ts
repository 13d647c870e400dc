/** A point or a direction: metres, right-handed, +Y up, -Z forward. */
export type Vec3 = readonly [x: number, y: number, z: number];

/** A rotation as a quaternion. */
export type Quaternion = readonly [x: number, y: number, z: number, w: number];

/** Where a linear map sends the X, Y and Z axes: the columns of its matrix. */
export type Basis = readonly [x: Vec3, y: Vec3, z: Vec3];

/** The sum of two vectors. */
export function add(a: Vec3, b: Vec3): Vec3 {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
}

/** `a` minus `b`: the way from `b` to `a`. */
export function subtract(a: Vec3, b: Vec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

/** A vector times a number. */
export function scale(a: Vec3, factor: number): Vec3 {
  return [a[0] * factor, a[1] * factor, a[2] * factor];
}

/** The dot product. */
export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** The cross product, by the right-hand rule. */
export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** How long a vector is. */
export function length(a: Vec3): number {
  return Math.sqrt(dot(a, a));
}

/** The unit vector along `a`, or undefined when `a` is no longer than `epsilon`. */
export function direction(a: Vec3, epsilon = 0): Vec3 | undefined {
  const size = length(a);
  // Any shorter, and the squares in `length` lose their precision.
  return size > Math.max(epsilon, 1e-150) ? scale(a, 1 / size) : undefined;
}

/** Some unit vector at a right angle to the unit vector `a`. */
export function perpendicular(a: Vec3): Vec3 {
  return direction(cross(a, [0, 1, 0]), 0.1) ?? direction(cross([0, 0, 1], a))!;
}

export function applyBasis([x, y, z]: Basis, point: Vec3): Vec3 {
  return add(add(scale(x, point[0]), scale(y, point[1])), scale(z, point[2]));
}

/** The linear map that applies `inner` and then `outer`. */
export function multiplyBases(outer: Basis, [x, y, z]: Basis): Basis {
  return [applyBasis(outer, x), applyBasis(outer, y), applyBasis(outer, z)];
}

export function transposeBasis([x, y, z]: Basis): Basis {
  return [[x[0], y[0], z[0]], [x[1], y[1], z[1]], [x[2], y[2], z[2]]];
}

/** The inverse of a linear map, or undefined if it flattens space or nearly does. */
export function invertBasis([x, y, z]: Basis): Basis | undefined {
  const a = cross(y, z);
  const b = cross(z, x);
  const c = cross(x, y);
  const volume = dot(x, a);
  if (!(Math.abs(volume) > 1e-12 * length(x) * length(y) * length(z))) return undefined;
  const column = (i: number): Vec3 => [a[i] / volume, b[i] / volume, c[i] / volume];
  return [column(0), column(1), column(2)];
}

/** Whether each part stays finite as a 32-bit float. */
export function fitsFloats(a: Vec3): boolean {
  return a.every((part) => Number.isFinite(Math.fround(part)));
}

/** The basis of a unit quaternion. */
export function rotationBasis([x, y, z, w]: Quaternion): Basis {
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
    [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
    [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
  ];
}

/** The unit quaternion of a right-handed orthonormal basis. */
export function basisRotation([x, y, z]: Basis): Quaternion {
  // Each row is the answer times one of its own components; the longest is the best conditioned.
  const rows: Quaternion[] = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
  ];
  let best = 3;
  for (let row = 0; row < 3; row++) if (rows[row][row] > rows[best][best]) best = row;
  const [i, j, k, w] = rows[best];
  const size = Math.hypot(i, j, k, w);
  return [i / size, j / size, k / size, w / size];
}
