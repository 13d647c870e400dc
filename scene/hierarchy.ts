import type { SceneNode } from "./node.ts";
import { findBelow, rootOf } from "./tree_links.ts";
import type { NodeOwner, TreeNode } from "./tree_node.ts";

/** The nodes of one scene, and a queue of those that changed since the last snapshot. */
export class Hierarchy implements NodeOwner {
  readonly #nodes = new Set<TreeNode>();
  /** It keeps its length, so that filling it again allocates nothing. */
  readonly #queue: (TreeNode | undefined)[] = [];
  #queued = 0;

  adopt(node: TreeNode): void {
    this.#nodes.add(node);
  }

  enqueue(node: TreeNode): void {
    node.queued = true;
    this.#queue[this.#queued++] = node;
  }

  forget(node: TreeNode): void {
    node.removed = true;
    this.#nodes.delete(node);
    // A server may never take a snapshot, and its removed nodes must not pile up here.
    if (this.#queued > 2 * this.#nodes.size) this.#dropRemoved();
  }

  /** Gives each object and light that may have changed its world transform and visibility. */
  publish(): void {
    const queue = this.#queue;
    const count = this.#queued;
    this.#queued = 0;
    for (let i = 0; i < count; i++) {
      const node = queue[i]!;
      queue[i] = undefined;
      node.queued = false;
      if (node.removed) continue;
      node.resolve();
      node.content!.publish(node);
    }
  }

  find(name: string): SceneNode | undefined {
    const roots = new Set<TreeNode>();
    // Cameras are not listed, so they are reached through the nodes below them.
    for (const node of this.#nodes) if (!node.parent?.owner) roots.add(rootOf(node));
    for (const root of roots) {
      const found = root.handle.name === name ? root.handle : findBelow(root, name);
      if (found) return found;
    }
    return undefined;
  }

  #dropRemoved(): void {
    const queue = this.#queue;
    let kept = 0;
    for (let i = 0; i < this.#queued; i++) if (!queue[i]!.removed) queue[kept++] = queue[i];
    queue.fill(undefined, kept, this.#queued);
    this.#queued = kept;
  }
}
