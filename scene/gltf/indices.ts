import { allocateIndices, type Indices, type MeshTopology } from "../geometry.ts";

/** How one of glTF's primitive modes becomes a plain list. */
interface Mode {
  readonly topology: MeshTopology;
  /** How long the list is for `n` of the file's indices; what is left over is dropped. */
  readonly length: (n: number) => number;
  /** Which of the file's indices stands at position `i` of the list, where that is not `i`. */
  readonly source?: (i: number, n: number) => number;
}

const stripLength = (n: number): number => Math.max(0, n - 2) * 3;

/** By glTF's number: points, lines, line loop, line strip, triangles, strip and fan. */
export const MODES: readonly Mode[] = [
  { topology: "points", length: (n) => n },
  { topology: "lines", length: (n) => n - n % 2 },
  { topology: "lines", length: (n) => n < 2 ? 0 : n * 2, source: (i, n) => ((i + 1) >>> 1) % n },
  { topology: "lines", length: (n) => Math.max(0, n - 1) * 2, source: (i) => (i + 1) >>> 1 },
  { topology: "triangles", length: (n) => n - n % 3 },
  {
    topology: "triangles",
    length: stripLength,
    source: (i) => {
      // Every other triangle swaps two corners, to keep the winding.
      const triangle = Math.floor(i / 3);
      const corner = i % 3;
      return triangle + (triangle % 2 === 1 && corner > 0 ? 3 - corner : corner);
    },
  },
  {
    topology: "triangles",
    length: stripLength,
    source: (i) => i % 3 === 2 ? 0 : Math.floor(i / 3) + 1 + i % 3,
  },
];

/** The list that draws `stored`, or the vertices in order when there are no stored indices. */
export function listIndices(
  { length, source }: Mode,
  stored: ArrayLike<number> | undefined,
  vertexCount: number,
): Indices {
  const count = stored?.length ?? vertexCount;
  if (!source && (stored instanceof Uint16Array || stored instanceof Uint32Array)) {
    return stored.subarray(0, length(count));
  }
  const list = allocateIndices(length(count), vertexCount);
  for (let i = 0; i < list.length; i++) {
    const at = source ? source(i, count) : i;
    list[i] = stored ? stored[at] : at;
  }
  return list;
}

/** Renumbers indices without gaps; `vertices` gives the old number of each new vertex. */
export function compact(indices: Indices): { indices: Indices; vertices: Uint32Array } {
  const sorted = Uint32Array.from(indices).sort();
  let count = 0;
  for (const vertex of sorted) {
    if (count === 0 || vertex !== sorted[count - 1]) sorted[count++] = vertex;
  }
  const renumbered = allocateIndices(indices.length, count);
  for (let i = 0; i < indices.length; i++) {
    let low = 0;
    let high = count - 1;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (sorted[middle] < indices[i]) low = middle + 1;
      else high = middle;
    }
    renumbered[i] = low;
  }
  return { indices: renumbered, vertices: sorted.subarray(0, count) };
}
