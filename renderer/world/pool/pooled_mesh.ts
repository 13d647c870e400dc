/** How a mesh lies in the pool: its vertex streams and its indices in one region, its levels in another. */

import type { Mesh, MeshEdit } from "../../../scene/mesh.ts";
import type { MeshLevels } from "../../detail/simplify.ts";
import { alignUp, type Words } from "../../gpu/struct.ts";
import { staleSpans } from "../../resources/meshes.ts";
import { streamData } from "../../resources/vertex_layout.ts";
import { SHORT_VERTICES } from "../../shading/pooled_input.ts";
import type { Arena, Region } from "./arena.ts";
import type { MeshKind } from "./mesh_kind.ts";
import { SHAPE } from "./structs.ts";

export interface PooledMesh {
  readonly mesh: Mesh;
  readonly kind: MeshKind;
  readonly vertexCapacity: number;
  readonly indexCapacity: number;
  /** A row of the table of shapes for each submesh. */
  readonly shapes: readonly number[];
  region: Region;
  detail: { readonly levels: MeshLevels; region: Region } | undefined;
  users: number;
}

function indicesPerWord(vertexCapacity: number): 1 | 2 {
  return vertexCapacity <= SHORT_VERTICES ? 2 : 1;
}

export function wordsFor(kind: MeshKind, vertices: number, indices: number): number {
  return kind.layout.floats * vertices + Math.ceil(indices / indicesPerWord(vertices));
}

export function wordsForLevels({ vertexCapacity }: PooledMesh, levels: MeshLevels): number {
  const indices = levels.flat().reduce((sum, { indices }) => sum + indices.length, 0);
  return Math.ceil(indices / indicesPerWord(vertexCapacity));
}

function asIndices({ vertexCapacity }: PooledMesh, words: Uint32Array): Uint16Array | Uint32Array {
  if (indicesPerWord(vertexCapacity) === 1) return words;
  return new Uint16Array(words.buffer, words.byteOffset, 2 * words.length);
}

export function writeMesh(arena: Arena, pooled: PooledMesh): void {
  const { mesh, kind: { layout }, vertexCapacity } = pooled;
  arena.fill(pooled.region, (memory) => {
    const floats = new Float32Array(memory.buffer, memory.byteOffset, memory.length);
    for (const stream of layout.streams) {
      floats.set(streamData(mesh, stream, 0, mesh.vertexCount), stream.before * vertexCapacity);
    }
    asIndices(pooled, memory.subarray(layout.floats * vertexCapacity)).set(mesh.indices);
  });
}

export function writeLevels(arena: Arena, pooled: PooledMesh): void {
  const { levels, region } = pooled.detail!;
  arena.fill(region, (memory) => {
    const indices = asIndices(pooled, memory);
    let at = 0;
    for (const level of levels.flat()) {
      indices.set(level.indices, at);
      at += level.indices.length;
    }
  });
}

/** Writes only what the edits changed, or everything if they are undefined. */
export function writeEdits(arena: Arena, pooled: PooledMesh, edits?: readonly MeshEdit[]): void {
  const { mesh, kind: { layout }, vertexCapacity, region } = pooled;
  for (const stream of layout.streams) {
    const arrays = stream.attributes.map(({ array }) => array);
    for (const { start, end } of staleSpans(edits, arrays, mesh.vertexCount)) {
      const word = region.start + stream.before * vertexCapacity + start * stream.stride;
      arena.buffer.write(streamData(mesh, stream, start, end), 4 * word);
    }
  }
  const perWord = indicesPerWord(vertexCapacity);
  for (const span of staleSpans(edits, ["indices"], mesh.indices.length)) {
    const start = span.start - span.start % perWord;
    const end = alignUp(span.end, perWord);
    const words = new Uint32Array((end - start) / perWord);
    asIndices(pooled, words).set(mesh.indices.subarray(start, end));
    arena.buffer.write(
      words,
      4 * (region.start + layout.floats * vertexCapacity + start / perWord),
    );
  }
}

/** Fills in the row of each submesh. `rowOf` gives a row's first word. */
export function describeShapes(
  pooled: PooledMesh,
  { floats, integers }: Words,
  rowOf: (shape: number) => number,
): void {
  const { mesh, kind, vertexCapacity, region, detail } = pooled;
  const { at } = SHAPE;
  const perWord = indicesPerWord(vertexCapacity);
  const firstIndex = (region.start + kind.layout.floats * vertexCapacity) * perWord;
  let nextLevel = (detail?.region.start ?? 0) * perWord;
  mesh.submeshes.forEach(({ start, count, bounds: { min, max } }, submesh) => {
    const row = rowOf(pooled.shapes[submesh]);
    const levels = detail?.levels[submesh] ?? [];
    for (let axis = 0; axis < 3; axis++) {
      floats[row + at.center + axis] = count > 0 ? (max[axis] + min[axis]) / 2 : 0;
      floats[row + at.extent + axis] = count > 0 ? (max[axis] - min[axis]) / 2 : 0;
    }
    integers[row + at.first_word] = region.start;
    integers[row + at.vertex_capacity] = vertexCapacity;
    integers[row + at.level_count] = 1 + levels.length;
    integers[row + at.first_index] = firstIndex + start;
    integers[row + at.triangles] = count / 3;
    levels.forEach(({ indices, error }, nth) => {
      integers[row + at.first_index + 1 + nth] = nextLevel;
      integers[row + at.triangles + 1 + nth] = indices.length / 3;
      floats[row + at.error + 1 + nth] = error;
      nextLevel += indices.length;
    });
  });
}
