/**
 * Matrices as 16 numbers in column-major order, in f64. Each function gives a new value.
 *
 * @module
 */

import {
  affineMatrix,
  basisShape,
  checkPlacement,
  type Matrix,
  matrixAffine,
  type Placement,
  shapeBasis,
  unitQuaternion,
} from "../transform.ts";
import type { Quaternion, Vec3 } from "../vector.ts";

const INDICES = [0, 1, 2, 3];

/** The matrix that scales, turns and then moves. With no placement it is the identity. */
export function compose(placement: Placement = {}): number[] {
  checkPlacement(placement);
  const { position = [0, 0, 0], rotation = [0, 0, 0, 1], scale: size = 1 } = placement;
  const scale: Vec3 = typeof size === "number" ? [size, size, size] : size;
  const basis = shapeBasis({ rotation: unitQuaternion(rotation), scale, shear: [0, 0, 0] });
  return affineMatrix({ basis, position });
}

/** The parts of an affine matrix, without any shear. Mirroring shows as a negative Z scale. */
export function decompose(matrix: Matrix): { position: Vec3; rotation: Quaternion; scale: Vec3 } {
  const { basis, position } = matrixAffine(matrix);
  const { rotation, scale } = basisShape(basis);
  return { position, rotation, scale };
}

/** The matrix that applies `b` and then `a`. */
export function multiply(a: Matrix, b: Matrix): number[] {
  return INDICES.flatMap((column) =>
    INDICES.map((row) => INDICES.reduce((sum, i) => sum + a[4 * i + row] * b[4 * column + i], 0))
  );
}

/** The matrix that undoes `matrix`, or undefined if none does. */
export function invert(matrix: Matrix): number[] | undefined {
  const cofactors = INDICES.flatMap((row) =>
    INDICES.map((column) => cofactor(matrix, row, column))
  );
  const determinant = INDICES.reduce(
    (sum, column) => sum + matrix[4 * column] * cofactors[column],
    0,
  );
  const inverse = cofactors.map((value) => value / determinant);
  return inverse.every(Number.isFinite) ? inverse : undefined;
}

/** The signed determinant of what is left of a matrix without one row and one column. */
function cofactor(m: Matrix, row: number, column: number): number {
  const [i, j, k] = INDICES.filter((index) => index !== row);
  const [a, b, c] = INDICES.filter((index) => index !== column).map((index) => 4 * index);
  const minor = m[a + i] * (m[b + j] * m[c + k] - m[b + k] * m[c + j]) +
    m[a + j] * (m[b + k] * m[c + i] - m[b + i] * m[c + k]) +
    m[a + k] * (m[b + i] * m[c + j] - m[b + j] * m[c + i]);
  return (row + column) % 2 === 0 ? minor : -minor;
}
