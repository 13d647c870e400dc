/** Arithmetic on transforms where they lie in typed arrays. Nothing here allocates. */

type Column = Float32Array | Float64Array;

/** Stands in for the shear of what has none. */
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

/** The determinant of the basis whose nine numbers start at `at`. */
export function determinantAt(m: Float64Array, at: number): number {
  return m[at] * (m[at + 4] * m[at + 8] - m[at + 5] * m[at + 7]) +
    m[at + 1] * (m[at + 5] * m[at + 6] - m[at + 3] * m[at + 8]) +
    m[at + 2] * (m[at + 3] * m[at + 7] - m[at + 4] * m[at + 6]);
}
