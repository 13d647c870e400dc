import { requireRange } from "./error.ts";
import { allocateIndices } from "./geometry.ts";
import { Mesh } from "./mesh.ts";
import { add, cross, scale, type Vec3 } from "./vector.ts";

interface Vertex {
  position: Vec3;
  normal: Vec3;
}

/** A sheet of quads. `at` takes UVs: seen from the front, u runs right and v runs down. */
interface Patch {
  columns: number;
  rows: number;
  at(u: number, v: number): Vertex;
}

function patchMesh(name: string, patches: Patch[]): Mesh {
  const positions: number[] = [];
  const normals: number[] = [];
  const uvs: number[] = [];
  const indices: number[] = [];
  for (const { columns, rows, at } of patches) {
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const here = uvs.length / 2;
        const below = here + columns + 1;
        if (row < rows && column < columns) {
          indices.push(here, below, here + 1, here + 1, below, below + 1);
        }
        const { position, normal } = at(column / columns, row / rows);
        positions.push(...position);
        normals.push(...normal);
        uvs.push(column / columns, row / rows);
      }
    }
  }
  const typedIndices = allocateIndices(indices.length, positions.length / 3);
  typedIndices.set(indices);
  return new Mesh({
    name,
    positions: new Float32Array(positions),
    normals: new Float32Array(normals),
    uvs: [new Float32Array(uvs)],
    indices: typedIndices,
  });
}

/** One side of a box of the given size around the origin. */
function face(normal: Vec3, up: Vec3, size: Vec3): Patch {
  const right = cross(up, normal);
  return {
    columns: 1,
    rows: 1,
    at(u: number, v: number): Vertex {
      const [x, y, z] = add(scale(normal, 0.5), add(scale(right, u - 0.5), scale(up, 0.5 - v)));
      return { position: [x * size[0], y * size[1], z * size[2]], normal };
    },
  };
}

/** A box of 12 triangles around the origin, with the whole texture on each side. */
export function boxMesh(width = 1, height: number = width, depth: number = width): Mesh {
  const size: Vec3 = [width, height, depth];
  return patchMesh("box", [
    face([0, 0, 1], [0, 1, 0], size),
    face([0, 0, -1], [0, 1, 0], size),
    face([1, 0, 0], [0, 1, 0], size),
    face([-1, 0, 0], [0, 1, 0], size),
    face([0, 1, 0], [0, 0, -1], size),
    face([0, -1, 0], [0, 0, 1], size),
  ]);
}

/** A rectangle around the origin that faces +Z. */
export function planeMesh(width = 1, height: number = width): Mesh {
  return patchMesh("plane", [face([0, 0, 1], [0, 1, 0], [width, height, 0])]);
}

/** A sphere around the origin, with `segments` quads around its equator. */
export function sphereMesh(radius = 0.5, segments = 48): Mesh {
  requireRange("a sphere's segments", segments, 3, 2048);
  return patchMesh("sphere", [{
    columns: Math.floor(segments),
    rows: Math.ceil(segments / 2),
    at(u: number, v: number): Vertex {
      const ring = Math.sin(v * Math.PI);
      const angle = u * 2 * Math.PI;
      const normal: Vec3 = [
        -ring * Math.sin(angle),
        Math.cos(v * Math.PI),
        -ring * Math.cos(angle),
      ];
      return { position: scale(normal, radius), normal };
    },
  }]);
}
