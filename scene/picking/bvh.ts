/** A bounding volume hierarchy over numbered items: a mesh's triangles, or a scene's slots. */

import { BOX_LENGTH, type BoxRay, emptyBox, type Interval, stretchBox } from "./boxes.ts";
import { type Partition, partition } from "./partition.ts";

/** Grows the box at `at` until it holds an item. An item may have no box at all. */
type Enclose = (item: number, boxes: Float64Array, at: number) => void;

/** A ray through a well-built tree makes fewer tests than this. */
const ORDINARY_TESTS = 512;
/** Building a tree takes about as long as this many tests for each item. */
const BUILD_TESTS = 8;
/** When more than this share of the items changed, refitting all boxes is quicker. */
const REFIT_SHARE = 1 / 16;

/**
 * Items that change or are added keep the tree right, but can make it slow. It is built again once
 * rays have lost as much time to that as a build takes.
 */
export class Bvh {
  readonly #enclose: Enclose;
  #tree: Partition | undefined;
  #boxes = new Float64Array(0);
  /** Made when a single item is first refitted. */
  #links: { readonly parents: Uint32Array; readonly leaves: Uint32Array } | undefined;
  /** The items past those in the tree are tried one by one. */
  #count: number;
  #hasChanged = false;
  #wastedTests = 0;

  /** Builds nothing until the first ray. */
  constructor(count: number, enclose: Enclose) {
    this.#count = count;
    this.#enclose = enclose;
  }

  /** Adds items, until it has `count`. */
  grow(count: number): void {
    this.#hasChanged ||= count > this.#count;
    this.#count = count;
  }

  /** Follows items whose boxes have changed; by default all. */
  refit(changed?: Iterable<number> & { readonly length: number }): void {
    const tree = this.#tree;
    if (!tree || changed?.length === 0) return;
    this.#hasChanged = true;
    if (!changed || changed.length > tree.items.length * REFIT_SHARE) return this.#fitAll(tree);
    const { parents, leaves } = this.#links ??= linksOf(tree);
    for (const item of changed) {
      if (item >= leaves.length) continue;
      for (let node = leaves[item]; node > 0; node = parents[node]) this.#fit(tree, node);
    }
    this.#fit(tree, 0);
  }

  /** Visits the items that a ray may hit, nearer ones first. `visit` may shorten the interval. */
  trace(ray: BoxRay, interval: Interval, visit: (item: number) => void): void {
    if (this.#count === 0) return;
    const { items, firsts, counts } = this.#currentTree();
    const boxes = this.#boxes;
    let tests = this.#count - items.length;
    // Pairs of a node and the distance at which the ray enters it.
    const stack = [0, ray.entry(boxes, 0, interval)];
    while (stack.length > 0) {
      const entry = stack.pop()!;
      const node = stack.pop()!;
      if (!(entry <= interval.far)) continue;
      const first = firsts[node];
      tests += counts[node] || 2;
      if (counts[node] > 0) {
        for (let at = first; at < first + counts[node]; at++) visit(items[at]);
        continue;
      }
      const one = ray.entry(boxes, first * BOX_LENGTH, interval);
      const other = ray.entry(boxes, (first + 1) * BOX_LENGTH, interval);
      if (one < other) stack.push(first + 1, other, first, one);
      else stack.push(first, one, first + 1, other);
    }
    for (let item = items.length; item < this.#count; item++) visit(item);
    if (this.#hasChanged) this.#wastedTests += Math.max(0, tests - ORDINARY_TESTS);
  }

  /** The tree, built anew if it is missing, outgrown or too slow. */
  #currentTree(): Partition {
    const built = this.#tree?.items.length ?? 0;
    const isOutgrown = this.#count > 2 * built;
    if (!isOutgrown && this.#wastedTests <= BUILD_TESTS * this.#count) return this.#tree!;
    const tree = partition(this.#centers());
    this.#tree = tree;
    this.#boxes = new Float64Array(tree.counts.length * BOX_LENGTH);
    this.#links = undefined;
    this.#hasChanged = false;
    this.#wastedTests = 0;
    this.#fitAll(tree);
    return tree;
  }

  #centers(): Float64Array {
    const centers = new Float64Array(this.#count * 3);
    const box = new Float64Array(BOX_LENGTH);
    for (let item = 0; item < this.#count; item++) {
      emptyBox(box, 0);
      this.#enclose(item, box, 0);
      // An empty box has no centre, and is put at the origin.
      for (let axis = 0; axis < 3; axis++) {
        centers[3 * item + axis] = (box[axis] + box[3 + axis]) / 2 || 0;
      }
    }
    return centers;
  }

  #fitAll(tree: Partition): void {
    for (let node = tree.counts.length - 1; node >= 0; node--) this.#fit(tree, node);
  }

  #fit({ items, firsts, counts }: Partition, node: number): void {
    const boxes = this.#boxes;
    const at = node * BOX_LENGTH;
    const first = firsts[node];
    emptyBox(boxes, at);
    if (counts[node] > 0) {
      for (let i = first; i < first + counts[node]; i++) this.#enclose(items[i], boxes, at);
      return;
    }
    for (let child = first; child < first + 2; child++) {
      const from = child * BOX_LENGTH;
      for (let axis = 0; axis < 3; axis++) {
        stretchBox(boxes, at, axis, boxes[from + axis], boxes[from + 3 + axis]);
      }
    }
  }
}

/** Each node's parent, and each item's leaf. */
function linksOf(
  { items, firsts, counts }: Partition,
): { parents: Uint32Array; leaves: Uint32Array } {
  const parents = new Uint32Array(counts.length);
  const leaves = new Uint32Array(items.length);
  firsts.forEach((first, node) => {
    if (counts[node] === 0) parents.fill(node, first, first + 2);
    for (let at = first; at < first + counts[node]; at++) leaves[items[at]] = node;
  });
  return { parents, leaves };
}
