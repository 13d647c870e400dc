import { AFFINE_LENGTH as IMPORTED_LENGTH, multiplyAt } from "./basis_columns.ts";
import type { ModelPart } from "./model.ts";
import type { ObjectStore } from "./object_store.ts";
import { PAGE_MASK } from "./snapshot.ts";
import { type Affine, affineAt } from "./transform.ts";
import type { TreeNode } from "./tree_node.ts";

/** V8 folds a module's own constants into its code, but reads an imported one at every use. */
const AFFINE_LENGTH = IMPORTED_LENGTH;

/** A model's parts while it has no nodes: a slot and a model-space transform for each. */
export class RigidParts {
  readonly slots: Uint32Array;
  readonly #store: ObjectStore;
  /** A basis and a position for each part, and room for one more to work in. */
  readonly #transforms: Float64Array;
  #posed: Float64Array | undefined;

  /** Fills a slot with each part. */
  constructor(store: ObjectStore, parts: readonly ModelPart[]) {
    this.#store = store;
    this.slots = Uint32Array.from(parts, ({ mesh, material }) => store.add(mesh, material));
    this.#transforms = new Float64Array((parts.length + 1) * AFFINE_LENGTH);
    let at = 0;
    for (const { matrix } of parts) {
      // The bottom row of an affine matrix is left out.
      for (let i = 0; i < 16; i++) if (i % 4 !== 3) this.#transforms[at++] = matrix[i];
    }
  }

  /** The transforms that are published, for an animation to change. */
  get posed(): Float64Array {
    return this.#posed ??= this.#transforms.slice();
  }

  /** Where a part is in the default pose. */
  transformOf(part: number): Affine {
    return affineAt(this.#transforms, part * AFFINE_LENGTH);
  }

  /** Puts every part where the model's node has it. */
  publish({ worldNumbers, worldAt, inheritedVisible }: TreeNode): void {
    const { slots } = this;
    const transforms = this.#posed ?? this.#transforms;
    const result = slots.length * AFFINE_LENGTH;
    for (let part = 0; part < slots.length; part++) {
      const slot = slots[part];
      multiplyAt(transforms, result, worldNumbers, worldAt, part * AFFINE_LENGTH);
      this.#store.pageOf(slot).setWorld(slot & PAGE_MASK, transforms, result, inheritedVisible);
    }
  }
}
