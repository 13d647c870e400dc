/** What a worker does to a mesh. It is sent there as text, so it must refer to nothing outside itself. */

import type { MeshoptSimplifier, SimplifierFlags } from "npm:meshoptimizer@1.3.0/simplifier";

/** A coarser version of a submesh, made of the same vertices. */
interface Level {
  readonly indices: Uint16Array | Uint32Array;
  /** How far it may be from the submesh, in the mesh's own space. */
  readonly error: number;
}

/** For each submesh, its levels from fine to coarse. */
export type MeshLevels = readonly (readonly Level[])[];

export interface SimplifyJob {
  readonly positions: Float32Array;
  /** What else should stay as it is, and how much a change of 1 in it counts. */
  readonly attributes: readonly { readonly values: Float32Array; readonly weight: number }[];
  readonly submeshes: readonly (Uint16Array | Uint32Array)[];
  readonly maxLevels: number;
}

export function simplify(simplifier: typeof MeshoptSimplifier, job: SimplifyJob): MeshLevels {
  /** A level that keeps more than this share of the one before is not worth its memory. */
  const MAX_KEPT = 0.7;
  /**
   * The least share of the surface that a level must keep. Parts finer than the error, such as
   * leaves, can add up to most of it.
   */
  const MIN_AREA = 0.8;
  /** The simplifier reports a mean over a few faces. In Khronos's samples the peak is up to 1.6 times it. */
  const PEAK_TO_MEAN = 1.75;
  /** The errors of the finest and the coarsest level, in sizes of the submesh. */
  const FINEST = 1 / 8192;
  const COARSEST = 1 / 8;
  /**
   * If a larger share of a submesh's vertices is on open edges, keeping them all would leave little
   * to simplify.
   */
  const FEW_OPEN = 0.1;

  const { positions, attributes, submeshes, maxLevels } = job;
  const vertexCount = positions.length / 3;
  const widths = attributes.map(({ values }) => values.length / vertexCount);
  const weights = attributes.flatMap(({ weight }, nth) => Array(widths[nth]).fill(weight));
  const Indices = vertexCount <= 2 ** 16 ? Uint16Array : Uint32Array;
  const isShared = sharedVertices();

  return submeshes.map((original) => {
    if (original.length === 0) return [];
    // On its own vertices alone, so that a mesh of many submeshes takes no longer than their sum.
    let indices: Uint32Array = Uint32Array.from(original);
    const sources = renumber(indices);
    const points = gather(sources, [positions]);
    const values = gather(sources, attributes.map(({ values }) => values));
    const locks = lockedVertices(indices, points, sources);
    const size = simplifier.getScale(points, 3);
    const leastArea = MIN_AREA * areaOf(indices, points);
    // A smooth surface of n triangles is already about 4 / n of its size from its true shape.
    const finest = Math.min(Math.max(FINEST, 12 / indices.length), COARSEST);
    const step = Math.max(2, (COARSEST / finest) ** (1 / (maxLevels - 1)));
    const levels: Level[] = [];
    for (let limit = finest; limit < 1.01 * COARSEST; limit *= step) {
      const within = (flags: SimplifierFlags[]): [Uint32Array, number] =>
        simplifier.simplifyWithAttributes(
          indices,
          points,
          3,
          values,
          weights.length,
          weights,
          locks,
          0,
          limit * size,
          ["ErrorAbsolute", "Permissive", ...flags],
        );
      let [coarser, error] = within(["Prune"]);
      if (areaOf(coarser, points) < leastArea) [coarser, error] = within(["LockBorder"]);
      if (coarser.length === 0) break;
      if (coarser.length > MAX_KEPT * indices.length) continue;
      indices = coarser;
      levels.push({
        indices: new Indices(indices.map((index) => sources[index])),
        error: Math.max(PEAK_TO_MEAN * error, levels.at(-1)?.error ?? 0),
      });
    }
    return levels;
  });

  /** For each vertex, whether several submeshes meet where it is. */
  function sharedVertices(): (vertex: number) => boolean {
    if (submeshes.length === 1) return () => false;
    const SEVERAL = -1;
    const places = simplifier.generatePositionRemap(positions, 3);
    const owners = new Int32Array(vertexCount);
    submeshes.forEach((indices, nth) => {
      for (const index of indices) {
        const owner = owners[places[index]];
        owners[places[index]] = owner === 0 || owner === nth + 1 ? nth + 1 : SEVERAL;
      }
    });
    return (vertex) => owners[places[vertex]] === SEVERAL;
  }

  /**
   * Open edges stay, so that neighbours still meet. Where there are many, only those stay that meet
   * another submesh, or lie on a side of the box as a tile's do.
   */
  function lockedVertices(
    indices: Uint32Array,
    points: Float32Array,
    sources: Uint32Array,
  ): Uint8Array {
    const places = simplifier.generatePositionRemap(points, 3);
    // Around an inner vertex each neighbour comes once before it and once after, so these cancel.
    const unmatched = new Int32Array(places.length);
    const min = [Infinity, Infinity, Infinity];
    const max = [-Infinity, -Infinity, -Infinity];
    for (let at = 0; at < indices.length; at++) {
      const from = places[indices[at]];
      const to = places[indices[at % 3 === 2 ? at - 2 : at + 1]];
      unmatched[from] += to;
      unmatched[to] -= from;
    }
    points.forEach((value, at) => {
      min[at % 3] = Math.min(min[at % 3], value);
      max[at % 3] = Math.max(max[at % 3], value);
    });
    const open = Uint8Array.from(places, (place) => Number(unmatched[place] !== 0));
    if (open.reduce((sum, isOpen) => sum + isOpen, 0) <= FEW_OPEN * open.length) return open;
    const isOnBox = (vertex: number): boolean =>
      points.subarray(3 * vertex, 3 * vertex + 3)
        .some((value, axis) => value === min[axis] || value === max[axis]);
    return open.map((isOpen, vertex) =>
      isOpen && Number(isShared(sources[vertex]) || isOnBox(vertex))
    );
  }

  function areaOf(indices: Uint32Array, points: Float32Array): number {
    let area = 0;
    for (let at = 0; at < indices.length; at += 3) {
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) {
        const a = 3 * indices[at];
        const b = 3 * indices[at + 1];
        const c = 3 * indices[at + 2];
        const next = (axis + 1) % 3;
        const turn = (points[b + axis] - points[a + axis]) * (points[c + next] - points[a + next]) -
          (points[b + next] - points[a + next]) * (points[c + axis] - points[a + axis]);
        squared += turn * turn;
      }
      area += Math.sqrt(squared) / 2;
    }
    return area;
  }

  /** Numbers the vertices from 0 in place, and gives the old number of each. */
  function renumber(indices: Uint32Array): Uint32Array {
    const least = indices.reduce((a, b) => Math.min(a, b), vertexCount);
    const most = indices.reduce((a, b) => Math.max(a, b), least);
    const numbers = new Int32Array(most - least + 1).fill(-1);
    const sources: number[] = [];
    indices.forEach((old, at) => {
      if (numbers[old - least] < 0) numbers[old - least] = sources.push(old) - 1;
      indices[at] = numbers[old - least];
    });
    return Uint32Array.from(sources);
  }

  /** Interleaves the arrays' values for some vertices. */
  function gather(vertices: Uint32Array, arrays: readonly Float32Array[]): Float32Array {
    const stride = arrays.reduce((sum, { length }) => sum + length / vertexCount, 0);
    const gathered = new Float32Array(vertices.length * stride);
    let to = 0;
    for (const vertex of vertices) {
      for (const array of arrays) {
        const width = array.length / vertexCount;
        for (let part = 0; part < width; part++) gathered[to++] = array[vertex * width + part];
      }
    }
    return gathered;
  }
}
