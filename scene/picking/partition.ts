/** Sorts points into a binary tree of near neighbours. */

import { enlarged } from "../typed_arrays.ts";

const MAX_LEAF_ITEMS = 6;
/**
 * Below this depth, runs are just cut in half. Points that crowd ever closer could otherwise make a
 * tree as deep as they are many.
 */
const MAX_SPATIAL_DEPTH = 64;

/** A tree whose root is node 0. Each node comes before its children, which are neighbours. */
export interface Partition {
  /** The items' numbers, with those of each leaf together. */
  readonly items: Uint32Array;
  /** For a leaf, where its items start. For any other node, its first child. */
  readonly firsts: Uint32Array;
  /** How many items each leaf has; 0 for any other node. */
  readonly counts: Uint8Array;
}

/** Splits items by their centres, three numbers each, and reorders those. There must be some. */
export function partition(centers: Float64Array): Partition {
  const items = new Uint32Array(centers.length / 3);
  for (let item = 0; item < items.length; item++) items[item] = item;
  let firsts = new Uint32Array(1 + (items.length >> 1));
  let counts = new Uint8Array(firsts.length);
  let nodeCount = 1;

  const fill = (node: number, start: number, end: number, depth: number): void => {
    if (end - start <= MAX_LEAF_ITEMS) {
      firsts[node] = start;
      counts[node] = end - start;
      return;
    }
    let middle = depth < MAX_SPATIAL_DEPTH ? split(centers, items, start, end) : start;
    if (middle === start || middle === end) middle = (start + end) >>> 1;
    const child = nodeCount;
    nodeCount += 2;
    if (nodeCount > firsts.length) {
      firsts = enlarged(firsts, 2 * nodeCount);
      counts = enlarged(counts, 2 * nodeCount);
    }
    firsts[node] = child;
    fill(child, start, middle, depth + 1);
    fill(child + 1, middle, end, depth + 1);
  };
  fill(0, 0, items.length, 0);
  return { items, firsts: firsts.slice(0, nodeCount), counts: counts.slice(0, nodeCount) };
}

/** Cuts a run across the middle of its longest axis, and gives the start of its second part. */
function split(centers: Float64Array, items: Uint32Array, start: number, end: number): number {
  let axis = 0;
  let longest = 0;
  let middle = 0;
  for (let candidate = 0; candidate < 3; candidate++) {
    let least = Infinity;
    let greatest = -Infinity;
    for (let at = 3 * start + candidate; at < 3 * end; at += 3) {
      const value = centers[at];
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
    if (!(greatest - least > longest)) continue;
    axis = candidate;
    longest = greatest - least;
    middle = least + longest / 2;
  }

  let low = start;
  let high = end - 1;
  while (true) {
    while (low <= high && centers[3 * low + axis] < middle) low++;
    while (low <= high && !(centers[3 * high + axis] < middle)) high--;
    if (low > high) return low;
    const item = items[low];
    items[low] = items[high];
    items[high] = item;
    for (let part = 0; part < 3; part++) {
      const value = centers[3 * low + part];
      centers[3 * low + part] = centers[3 * high + part];
      centers[3 * high + part] = value;
    }
  }
}
