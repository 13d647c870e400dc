/** The trees over meshes' triangles. A mesh has them from the first ray that comes near it. */

import { editClock } from "../edits.ts";
import { type Mesh, meshEdits } from "../mesh.ts";
import type { Appearance } from "../snapshot.ts";
import { stretchBox } from "./boxes.ts";
import { Bvh } from "./bvh.ts";

/** A mesh as it is drawn, with a tree over the triangles of each submesh. */
class TriangleTrees {
  readonly mesh: Mesh;
  /** The mesh's own, or those of a pose. */
  positions: Float32Array;
  trees: readonly Bvh[];
  #editTime = editClock();
  #poseVersion: number | undefined;

  constructor(mesh: Mesh) {
    this.mesh = mesh;
    this.positions = mesh.positions;
    this.trees = this.#newTrees();
  }

  /** Follows the mesh's updates, and its pose if it has one. */
  sync(pose: Appearance["deformation"]): void {
    const edits = meshEdits.since(this.mesh, this.#editTime);
    const changed = (array: string): boolean => edits?.some((it) => it.array === array) ?? true;
    this.positions = (pose ?? this.mesh).positions;
    if (changed("indices") || changed("submeshes")) this.trees = this.#newTrees();
    else if (changed("positions") || pose?.version !== this.#poseVersion) {
      for (const tree of this.trees) tree.refit();
    }
    this.#editTime = editClock();
    this.#poseVersion = pose?.version;
  }

  #newTrees(): Bvh[] {
    return this.mesh.submeshes.map(({ start, count }) =>
      new Bvh(count / 3, (triangle, boxes, at) => this.#enclose(start + 3 * triangle, boxes, at))
    );
  }

  #enclose(firstIndex: number, boxes: Float64Array, at: number): void {
    const { positions } = this;
    const { indices } = this.mesh;
    for (let corner = 0; corner < 3; corner++) {
      const from = 3 * indices[firstIndex + corner];
      for (let axis = 0; axis < 3; axis++) {
        stretchBox(boxes, at, axis, positions[from + axis], positions[from + axis]);
      }
    }
  }
}

/** Objects and scenes that share a mesh share its trees. A posed object has its own. */
const treesByOwner = new WeakMap<object, TriangleTrees>();

export function triangleTreesOf(appearance: Appearance): TriangleTrees {
  const { deformation } = appearance;
  const { mesh } = deformation ?? appearance;
  let trees = treesByOwner.get(deformation ?? mesh);
  if (trees?.mesh !== mesh) {
    trees = new TriangleTrees(mesh);
    treesByOwner.set(deformation ?? mesh, trees);
  }
  trees.sync(deformation);
  return trees;
}
