/**
 * How a mesh's vertices lie in their buffer. Each attribute is a stream of its own, so that an edit
 * to one uploads none of the others.
 */

import type { VertexBufferLayout, VertexFormat } from "../../rhi/mod.ts";
import { colorWidth, type Mesh, type MeshArray } from "../../scene/mesh.ts";

/** An array of a mesh that has numbers for each vertex. Its place here is its shader location. */
const ATTRIBUTES = [
  { name: "position", array: "positions", width: 3 },
  { name: "color", array: "colors", width: 4 },
  { name: "normal", array: "normals", width: 3 },
  { name: "tangent", array: "tangents", width: 4 },
  { name: "uv0", array: "uv0", width: 2 },
  { name: "uv1", array: "uv1", width: 2 },
  { name: "uv2", array: "uv2", width: 2 },
  { name: "uv3", array: "uv3", width: 2 },
] as const;

export const ATTRIBUTE_COUNT = ATTRIBUTES.length;

/** WebGPU allows eight vertex buffers, and one is for the objects. An eighth attribute shares. */
const MAX_STREAMS = 7;

export interface Attribute {
  readonly name: typeof ATTRIBUTES[number]["name"];
  readonly array: MeshArray;
  readonly location: number;
  /** In floats, as is `offset`. */
  readonly width: number;
  /** From the start of its vertex in its stream. */
  readonly offset: number;
}

interface Stream {
  readonly attributes: Attribute[];
  /** Floats for each vertex. */
  stride: number;
  /** The strides of the streams before it. Times the buffer's capacity, that is where it starts. */
  readonly before: number;
}

/** Meshes with the same attributes have the very same layout object. */
export interface VertexLayout {
  readonly streams: readonly Stream[];
  readonly attributes: readonly Attribute[];
  /** The sum of the strides. */
  readonly floats: number;
}

function arraysOf(mesh: Mesh): (Float32Array | undefined)[] {
  return [mesh.positions, mesh.colors, mesh.normals, mesh.tangents, ...mesh.uvs];
}

/** By their widths, as the digits of a number. */
const layouts = new Map<number, VertexLayout>();

export function vertexLayout(mesh: Mesh): VertexLayout {
  const widths = arraysOf(mesh).map((values, location) => {
    if (!values) return 0;
    return ATTRIBUTES[location].name === "color" ? colorWidth(mesh) : ATTRIBUTES[location].width;
  });
  const digits = widths.reduce((number: number, width) => 10 * number + width, 0);
  if (!layouts.has(digits)) layouts.set(digits, layOut(widths));
  return layouts.get(digits)!;
}

function layOut(widths: readonly number[]): VertexLayout {
  const streams: Stream[] = [];
  let floats = 0;
  widths.forEach((width, location) => {
    if (width === 0) return;
    if (streams.length < MAX_STREAMS) streams.push({ attributes: [], stride: 0, before: floats });
    const stream = streams.at(-1)!;
    stream.attributes.push({ ...ATTRIBUTES[location], location, width, offset: stream.stride });
    stream.stride += width;
    floats += width;
  });
  return { streams, attributes: streams.flatMap(({ attributes }) => attributes), floats };
}

export function bufferLayout({ stride, attributes }: Stream): VertexBufferLayout {
  return {
    stride: stride * 4,
    attributes: attributes.map(({ location, offset, width }) => (
      { location, offset: offset * 4, format: `float32x${width}` as VertexFormat }
    )),
  };
}

/** A stream's floats for the vertices from `start` up to `end`. */
export function streamData(mesh: Mesh, stream: Stream, start: number, end: number): Float32Array {
  const { attributes, stride } = stream;
  const arrays = arraysOf(mesh);
  if (attributes.length === 1) {
    return arrays[attributes[0].location]!.subarray(start * stride, end * stride);
  }
  const data = new Float32Array((end - start) * stride);
  for (const { location, width, offset } of attributes) {
    const values = arrays[location]!;
    for (let vertex = start, to = offset; vertex < end; vertex++, to += stride) {
      for (let part = 0; part < width; part++) data[to + part] = values[vertex * width + part];
    }
  }
  return data;
}
