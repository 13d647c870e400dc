/** Reads a scene as a renderer does. */

import { boxMesh, type Scene, unlitMaterial } from "../../scene/mod.ts";
import {
  BASIS_LENGTH,
  contentsOf,
  HIDDEN,
  MIRRORED,
  PAGE_BITS,
  PAGE_MASK,
  POSITION_LENGTH,
  type SceneContents,
} from "../../scene/snapshot.ts";
import { assert } from "../support/assert.ts";

export const mesh = boxMesh();
export const material = unlitMaterial();

export function read(scene: Scene): SceneContents {
  return contentsOf(scene.snapshot());
}

/** What a snapshot has for one slot. */
export function slotOf({ pages, appearances }: SceneContents, slot: number) {
  const { positions, bases, flags } = pages[slot >>> PAGE_BITS];
  const row = slot & PAGE_MASK;
  return {
    position: [...positions.subarray(row * POSITION_LENGTH, (row + 1) * POSITION_LENGTH)],
    basis: [...bases.subarray(row * BASIS_LENGTH, (row + 1) * BASIS_LENGTH)],
    hidden: (flags[row] & HIDDEN) !== 0,
    mirrored: (flags[row] & MIRRORED) !== 0,
    appearance: appearances[slot],
  };
}

/** The slots in each list, sorted; undefined for all. */
export function changesOf(contents: SceneContents, since: number) {
  const { moved, reshaped, reassigned } = contents.changesSince(since);
  const sorted = (slots?: Uint32Array) => slots && [...slots.toSorted()];
  return { moved: sorted(moved), reshaped: sorted(reshaped), reassigned: sorted(reassigned) };
}

export function assertNear(actual: ArrayLike<number>, expected: ArrayLike<number>, within = 1e-9) {
  const found = Array.from(actual);
  const wanted = Array.from(expected);
  const near = found.length === wanted.length &&
    wanted.every((value, i) => Math.abs(found[i] - value) <= within);
  assert.ok(near, `[${found}] is not within ${within} of [${wanted}]`);
}
