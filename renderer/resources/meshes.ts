import type { BufferHandle, Device, IndexFormat } from "../../rhi/mod.ts";
import { type Mesh, type MeshEdit, meshEdits } from "../../scene/mesh.ts";
import type { Scope } from "../gpu/scope.ts";
import { alignUp } from "../gpu/struct.ts";
import { mergeSpans, Residents, type Span } from "./residents.ts";
import { streamData, type VertexLayout, vertexLayout } from "./vertex_layout.ts";

/** A mesh on the GPU. */
export interface MeshBuffers {
  readonly layout: VertexLayout;
  /** Its streams, one after another, each with room for `vertexCapacity` vertices. */
  readonly vertices: BufferHandle;
  readonly vertexCapacity: number;
  readonly indices: BufferHandle;
  readonly indexCapacity: number;
  readonly indexFormat: IndexFormat;
}

export type Meshes = Residents<Mesh, MeshBuffers, MeshEdit>;

/** How a shader gets a mesh's vertices: as its inputs, or by reading the buffers itself. */
type Access = "input" | "storage";

export function createMeshes(scope: Scope, access: Access): Meshes {
  return new Residents(scope, {
    edits: meshEdits,
    upload: (mesh, scope, outgrown) => upload(mesh, scope, access, outgrown),
    update: (mesh, buffers, edits) => update(scope.device, mesh, buffers, edits),
  });
}

function upload(mesh: Mesh, scope: Scope, access: Access, outgrown?: MeshBuffers): MeshBuffers {
  const layout = vertexLayout(mesh);
  const { maxBufferSize, maxStorageBufferBindingSize } = scope.device.limits;
  const maxWords = (access === "input" ? maxBufferSize : maxStorageBufferBindingSize) / 4;
  const maxVertices = Math.floor(maxWords / layout.floats);
  const vertexCapacity = capacityFor(mesh.vertexCount, maxVertices, outgrown?.vertexCapacity);
  const data = new Float32Array(vertexCapacity * layout.floats);
  for (const stream of layout.streams) {
    data.set(streamData(mesh, stream, 0, mesh.vertexCount), stream.before * vertexCapacity);
  }
  const vertices = scope.createBuffer({
    label: `${mesh.name} vertex buffer`,
    usage: [access === "input" ? "vertex" : "storage"],
    data,
  });

  // A shader cannot read 16-bit integers.
  const isShort = access === "input" && mesh.indices instanceof Uint16Array;
  const indexFormat = isShort ? "uint16" : "uint32";
  const wantedIndices = capacityFor(mesh.indices.length, maxWords, outgrown?.indexCapacity);
  const indexCapacity = alignUp(wantedIndices, 2);
  const indices = scope.createBuffer({
    label: `${mesh.name} index buffer`,
    usage: [access === "input" ? "index" : "storage"],
    data: indexData(mesh, indexFormat, 0, indexCapacity),
  });
  return { layout, vertices, vertexCapacity, indices, indexCapacity, indexFormat };
}

/** A mesh that has outgrown either buffer gets room to grow again in both, as far as `limit`. */
function capacityFor(count: number, limit: number, outgrown: number | undefined): number {
  if (outgrown === undefined) return Math.max(count, 1);
  return Math.max(count, outgrown, Math.min(Math.ceil(1.5 * count), limit));
}

function update(
  device: Device,
  mesh: Mesh,
  buffers: MeshBuffers,
  edits: readonly MeshEdit[] | undefined,
): boolean {
  const { layout, vertexCapacity, indexCapacity, indexFormat } = buffers;
  if (mesh.vertexCount > vertexCapacity || mesh.indices.length > indexCapacity) return false;
  if (indexFormat === "uint16" && mesh.indices instanceof Uint32Array) return false;

  for (const stream of layout.streams) {
    const arrays = stream.attributes.map(({ array }) => array);
    for (const { start, end } of staleSpans(edits, arrays, mesh.vertexCount)) {
      const offset = 4 * (stream.before * vertexCapacity + start * stream.stride);
      device.writeBuffer(buffers.vertices, offset, streamData(mesh, stream, start, end));
    }
  }
  // Writes are in whole words.
  const perWord = indexFormat === "uint16" ? 2 : 1;
  for (const span of staleSpans(edits, ["indices"], mesh.indices.length)) {
    const start = span.start - span.start % perWord;
    const data = indexData(mesh, indexFormat, start, alignUp(span.end, perWord));
    device.writeBuffer(buffers.indices, 4 * start / perWord, data);
  }
  return true;
}

/** What edits changed in some arrays of `count` items. Undefined edits changed everything. */
export function staleSpans(
  edits: readonly MeshEdit[] | undefined,
  arrays: readonly MeshEdit["array"][],
  count: number,
): Span[] {
  const spans = edits?.filter(({ array }) => arrays.includes(array)) ?? [{ start: 0, end: count }];
  // A later edit may have shortened the mesh.
  return mergeSpans(spans.map(({ start, end }) => ({ start, end: Math.min(end, count) })));
}

/** The indices from `start` up to `end`, with zeros past the last. */
function indexData(
  { indices }: Mesh,
  format: IndexFormat,
  start: number,
  end: number,
): Uint16Array | Uint32Array {
  const Indices = format === "uint16" ? Uint16Array : Uint32Array;
  const part = indices.subarray(start, end);
  if (part instanceof Indices && part.length === end - start) return part;
  const data = new Indices(end - start);
  data.set(part);
  return data;
}
