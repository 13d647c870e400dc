/** What a worker does to a mesh. It is sent there as text, so it must refer to nothing outside itself. */

import type { MeshoptSimplifier } from "npm:meshoptimizer@1.3.0/simplifier";

/** A coarser version of a submesh, made of the same vertices. */
export interface Level {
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
  const LEAST_TRIANGLES = 24;
  /** A level that keeps more than this share of the one before is not worth its memory. */
  const MOST_KEPT = 0.8;
  /** The simplifier reports a mean over a few faces. The farthest point is up to this many times that. */
  const PEAK_TO_MEAN = 2;

  const { positions, attributes, maxLevels } = job;
  const vertexCount = positions.length / 3;
  const widths = attributes.map(({ values }) => values.length / vertexCount);
  const weights = attributes.flatMap(({ weight }, nth) => Array(widths[nth]).fill(weight));

  return job.submeshes.map((original) => {
    // On its own vertices alone, so that a mesh of many submeshes takes no longer than their sum.
    let indices: Uint32Array = Uint32Array.from(original);
    const sources = renumber(indices);
    const points = gather(sources, [positions]);
    const values = gather(sources, attributes.map(({ values }) => values));
    const share = Math.min(0.5, (3 * LEAST_TRIANGLES / indices.length) ** (1 / maxLevels));
    const Indices = vertexCount <= 2 ** 16 ? Uint16Array : Uint32Array;
    const levels: Level[] = [];
    let error = 0;
    while (levels.length < maxLevels && indices.length > 3 * LEAST_TRIANGLES) {
      const [coarser, added] = simplifier.simplifyWithAttributes(
        indices,
        points,
        3,
        values,
        weights.length,
        weights,
        null,
        3 * Math.floor(indices.length / 3 * share),
        Number.MAX_SAFE_INTEGER,
        // Open edges stay, so that neighbouring meshes and submeshes still meet.
        ["LockBorder", "ErrorAbsolute"],
      );
      if (coarser.length === 0 || coarser.length > MOST_KEPT * indices.length) break;
      indices = coarser;
      error += PEAK_TO_MEAN * added;
      levels.push({ indices: new Indices(indices.map((index) => sources[index])), error });
    }
    return levels;
  });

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
