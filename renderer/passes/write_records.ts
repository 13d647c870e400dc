/** Brings a small world's object records up to date. It does on the CPU what upload.wgsl does. */

import { BASIS_LENGTH, POSITION_LENGTH } from "../../scene/snapshot.ts";
import { onceFor } from "../gpu/once_for.ts";
import { Words } from "../gpu/struct.ts";
import { OBJECT } from "../shading/structs.ts";
import type { World } from "../world/world.ts";

export const AXIS_STRIDE = OBJECT.at.y_axis - OBJECT.at.x_axis;

export const wordsOf = onceFor((array: Float32Array | Float64Array) =>
  new Uint32Array(array.buffer, array.byteOffset, array.byteLength / 4)
);

/** One write, from the first changed record to the last. */
export function writeRecords({ scene, records, outdated }: World): void {
  if (!outdated) return;
  const { moved, reshaped } = outdated;
  const slots = moved && reshaped ? [...moved, ...reshaped] : [0, scene.slotCount - 1];
  if (slots.length === 0 || scene.slotCount === 0) return;
  const first = Math.min(...slots);
  const last = Math.max(...slots);
  const { floats, integers } = Words.of((last - first + 1) * OBJECT.words);
  const positions = wordsOf(scene.pages[0].positions);
  for (let slot = first; slot <= last; slot++) {
    const record = (slot - first) * OBJECT.words;
    const basis = scene.pages[0].bases.subarray(slot * BASIS_LENGTH, (slot + 1) * BASIS_LENGTH);
    for (let axis = 0; axis < 3; axis++) {
      const position = 2 * (slot * POSITION_LENGTH + axis);
      floats.set(basis.subarray(3 * axis, 3 * axis + 3), record + AXIS_STRIDE * axis);
      integers[record + AXIS_STRIDE * axis + OBJECT.at.x_low] = positions[position];
      integers[record + OBJECT.at.high + axis] = positions[position + 1];
    }
    const size = basis.reduce((sum, value) => sum + value * value, 0);
    floats[record + OBJECT.at.normal_scale] = 1 / Math.max(size, 1e-36);
  }
  records.heap.write("objects", first, integers);
}
