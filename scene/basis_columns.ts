/** Arithmetic on transforms where they lie in typed arrays. Nothing here allocates. */

type Column = Float32Array | Float64Array;

/** An affine transform is the nine numbers of a basis and then a position. */
export const AFFINE_LENGTH = 12;
/** Where that position starts. */
const POSITION = 9;
// Exported under another name, since V8 does not fold an exported constant into this module's code.
export const AFFINE_POSITION = POSITION;

/** The shear of a transform that has none. */
export const NO_SHEAR: Float32Array = new Float32Array(3);

/** Writes the nine numbers of a basis, from a unit quaternion, a scale and a shear. */
export function writeBasis(
  bases: Column,
  at: number,
  rotations: Column,
  rotationAt: number,
  scales: Column,
  scaleAt: number,
  shears: Column,
  shearAt: number,
): void {
  const x = rotations[rotationAt];
  const y = rotations[rotationAt + 1];
  const z = rotations[rotationAt + 2];
  const w = rotations[rotationAt + 3];
  const width = scales[scaleAt];
  const height = scales[scaleAt + 1];
  const depth = scales[scaleAt + 2];
  const xy = shears[shearAt];
  const xz = shears[shearAt + 1];
  const yz = shears[shearAt + 2];

  // Each step takes one row of the rotation's matrix to the same row of the basis.
  let a = 1 - 2 * (y * y + z * z);
  let b = 2 * (x * y - z * w);
  let c = 2 * (x * z + y * w);
  bases[at] = a * width;
  bases[at + 3] = a * xy + b * height;
  bases[at + 6] = a * xz + b * yz + c * depth;
  a = 2 * (x * y + z * w);
  b = 1 - 2 * (x * x + z * z);
  c = 2 * (y * z - x * w);
  bases[at + 1] = a * width;
  bases[at + 4] = a * xy + b * height;
  bases[at + 7] = a * xz + b * yz + c * depth;
  a = 2 * (x * z - y * w);
  b = 2 * (y * z + x * w);
  c = 1 - 2 * (x * x + y * y);
  bases[at + 2] = a * width;
  bases[at + 5] = a * xy + b * height;
  bases[at + 8] = a * xz + b * yz + c * depth;
}

/** The determinant of the basis at `at`, which is negative if it mirrors. */
export function volumeAt(m: Column, at: number): number {
  return m[at] * (m[at + 4] * m[at + 8] - m[at + 5] * m[at + 7]) +
    m[at + 1] * (m[at + 5] * m[at + 6] - m[at + 3] * m[at + 8]) +
    m[at + 2] * (m[at + 3] * m[at + 7] - m[at + 4] * m[at + 6]);
}

/**
 * Writes at `to` the affine transform that applies the one at `inner` and then the one at `from` in
 * `outer`. Each is the nine numbers of a basis and then a position.
 */
export function multiplyAt(
  numbers: Float64Array,
  to: number,
  outer: Float64Array,
  from: number,
  inner: number,
): void {
  applyBasisAt(numbers, to, outer, from, inner);
  // The outer position comes last, so a far one rounds the sum only once.
  numbers[to + POSITION] += outer[from + POSITION];
  numbers[to + POSITION + 1] += outer[from + POSITION + 1];
  numbers[to + POSITION + 2] += outer[from + POSITION + 2];
}

/** As {@link multiplyAt}, but leaves out the outer transform's position. */
export function applyBasisAt(
  numbers: Float64Array,
  to: number,
  outer: Float64Array,
  from: number,
  inner: number,
): void {
  const xx = outer[from];
  const xy = outer[from + 1];
  const xz = outer[from + 2];
  const yx = outer[from + 3];
  const yy = outer[from + 4];
  const yz = outer[from + 5];
  const zx = outer[from + 6];
  const zy = outer[from + 7];
  const zz = outer[from + 8];
  for (let column = 0; column <= POSITION; column += 3) {
    const x = numbers[inner + column];
    const y = numbers[inner + column + 1];
    const z = numbers[inner + column + 2];
    numbers[to + column] = xx * x + yx * y + zx * z;
    numbers[to + column + 1] = xy * x + yy * y + zy * z;
    numbers[to + column + 2] = xz * x + yz * y + zz * z;
  }
}
