import { AFFINE_LENGTH, AFFINE_POSITION, volumeAt } from "../basis_columns.ts";
import type { Palette, Skin } from "./deformer.ts";

// V8 folds a module's own constants into its code, but reads an imported one at every use.
const AFFINE = AFFINE_LENGTH;
const POSITION = AFFINE_POSITION;

/**
 * Writes each joint's transform, given those of a model's nodes, and says how many are mirrored.
 * Positions count from the first joint, so a figure keeps its precision wherever it goes.
 */
export function writePalette(palette: Palette, skin: Skin, nodes: Float64Array): number {
  const { joints, inverseBinds } = skin;
  const origin = joints[0] * AFFINE + POSITION;
  let mirrored = 0;
  for (let joint = 0; joint < joints.length; joint++) {
    const from = joints[joint] * AFFINE;
    const at = joint * AFFINE;
    const xx = nodes[from];
    const xy = nodes[from + 1];
    const xz = nodes[from + 2];
    const yx = nodes[from + 3];
    const yy = nodes[from + 4];
    const yz = nodes[from + 5];
    const zx = nodes[from + 6];
    const zy = nodes[from + 7];
    const zz = nodes[from + 8];
    for (let column = at; column < at + POSITION; column += 3) {
      const x = inverseBinds[column];
      const y = inverseBinds[column + 1];
      const z = inverseBinds[column + 2];
      palette[column] = xx * x + yx * y + zx * z;
      palette[column + 1] = xy * x + yy * y + zy * z;
      palette[column + 2] = xz * x + yz * y + zz * z;
    }
    const to = at + POSITION;
    const position = from + POSITION;
    const x = inverseBinds[to];
    const y = inverseBinds[to + 1];
    const z = inverseBinds[to + 2];
    palette[to] = xx * x + yx * y + zx * z + (nodes[position] - nodes[origin]);
    palette[to + 1] = xy * x + yy * y + zy * z + (nodes[position + 1] - nodes[origin + 1]);
    palette[to + 2] = xz * x + yz * y + zz * z + (nodes[position + 2] - nodes[origin + 2]);
    if (volumeAt(palette, at) < 0) mirrored++;
  }
  return mirrored;
}
