import type { Mesh } from "../../scene/mod.ts";

/** One attribute of an interleaved vertex. Widths and offsets are in floats. */
export interface VertexAttribute {
  readonly name: string;
  readonly location: number;
  readonly width: number;
  readonly offset: number;
}

/** A mesh's arrays by shader location. */
function streams(
  { positions, colors, normals, tangents, uvs }: Mesh,
): (Float32Array | undefined)[] {
  return [positions, colors, normals, tangents, ...uvs];
}

const NAMES = ["position", "color", "normal", "tangent", "uv0", "uv1", "uv2", "uv3"];

export function vertexLayout(mesh: Mesh): { attributes: VertexAttribute[]; stride: number } {
  const attributes: VertexAttribute[] = [];
  let stride = 0;
  streams(mesh).forEach((values, location) => {
    if (!values) return;
    const width = values.length / mesh.vertexCount;
    attributes.push({ name: NAMES[location], location, width, offset: stride });
    stride += width;
  });
  return { attributes, stride };
}

export function interleave(mesh: Mesh): Float32Array {
  const { attributes, stride } = vertexLayout(mesh);
  if (attributes.length === 1) return mesh.positions;
  const vertices = new Float32Array(mesh.vertexCount * stride);
  for (const { location, width, offset } of attributes) {
    const values = streams(mesh)[location]!;
    for (let from = 0, to = offset; from < values.length; from += width, to += stride) {
      for (let part = 0; part < width; part++) vertices[to + part] = values[from + part];
    }
  }
  return vertices;
}
