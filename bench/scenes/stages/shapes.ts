/** The meshes and images that stages are made of. */
import type { Vec3 } from "../../../scene/mod.ts";
import { between, choose, type Random } from "./random.ts";
import type { Image, Shape } from "./stage.ts";

/** A box around the origin. */
export function box(size: Vec3): Shape {
  const positions = new Float32Array(24 * 3);
  const normals = new Float32Array(24 * 3);
  const uvs = new Float32Array(24 * 2);
  const indices = new Uint16Array(36);
  for (let face = 0; face < 6; face++) {
    const axis = face >> 1;
    const sign = face & 1 ? -1 : 1;
    const across = (axis + 1) % 3;
    const along = (axis + 2) % 3;
    for (let corner = 0; corner < 4; corner++) {
      const vertex = face * 4 + corner;
      const u = corner & 1;
      const v = corner >> 1;
      positions[vertex * 3 + axis] = size[axis] * sign / 2;
      positions[vertex * 3 + across] = size[across] * sign * (u - 0.5);
      positions[vertex * 3 + along] = size[along] * (v - 0.5);
      normals[vertex * 3 + axis] = sign;
      uvs.set([u, v], vertex * 2);
    }
    indices.set([0, 1, 2, 2, 1, 3].map((corner) => face * 4 + corner), face * 6);
  }
  return { positions, normals, uvs, indices };
}

/** A closed surface around the Y axis. It has `2 * segments * (rings - 1)` triangles. */
interface Lathe {
  readonly segments: number;
  readonly rings: number;
  readonly textured: boolean;
  /** The radius and height from the top, at 0, to the bottom, at 1. Both ends have no radius. */
  profile(down: number): readonly [number, number];
  /** Multiplies the radius at an angle. */
  outline(angle: number): number;
  /** The product of these two is added to that factor. */
  reliefAround(angle: number): number;
  reliefDown(down: number): number;
}

function turn(lathe: Lathe): Shape {
  const { segments, rings } = lathe;
  const columns = segments + 1;
  const spokes = Array.from({ length: columns }, (_, column) => {
    const angle = 2 * Math.PI * (column % segments) / segments;
    const sin = Math.sin(angle);
    const cos = Math.cos(angle);
    return { sin, cos, reach: lathe.outline(angle), relief: lathe.reliefAround(angle) };
  });
  const positions = new Float32Array(columns * (rings + 1) * 3);
  const uvs = lathe.textured ? new Float32Array(columns * (rings + 1) * 2) : undefined;
  for (let ring = 0, vertex = 0; ring <= rings; ring++) {
    const [radius, y] = lathe.profile(ring / rings);
    const relief = lathe.reliefDown(ring / rings);
    for (let column = 0; column < columns; column++, vertex++) {
      const spoke = spokes[column];
      const distance = ring % rings === 0 ? 0 : radius * (spoke.reach + spoke.relief * relief);
      positions[vertex * 3] = distance * spoke.sin;
      positions[vertex * 3 + 1] = y;
      positions[vertex * 3 + 2] = distance * spoke.cos;
      if (!uvs) continue;
      uvs[vertex * 2] = 2 * column / segments;
      uvs[vertex * 2 + 1] = ring / rings;
    }
  }
  return { positions, normals: normalsOf(positions, lathe), uvs, indices: indicesOf(lathe) };
}

/** From each vertex's four neighbours, so that the seam does not show. */
function normalsOf(points: Float32Array, { segments, rings }: Lathe): Float32Array<ArrayBuffer> {
  const normals = new Float32Array(points.length);
  const row = (segments + 1) * 3;
  for (let column = 0; column <= segments; column++) {
    normals[column * 3 + 1] = 1;
    normals[rings * row + column * 3 + 1] = -1;
  }
  for (let ring = 1; ring < rings; ring++) {
    for (let column = 0; column <= segments; column++) {
      const at = ring * row + column * 3;
      const next = ring * row + (column + 1) % segments * 3;
      const previous = ring * row + (column + segments - 1) % segments * 3;
      const aroundX = points[next] - points[previous];
      const aroundZ = points[next + 2] - points[previous + 2];
      const upX = points[at - row] - points[at + row];
      const upY = points[at - row + 1] - points[at + row + 1];
      const upZ = points[at - row + 2] - points[at + row + 2];
      const x = -aroundZ * upY;
      const y = aroundZ * upX - aroundX * upZ;
      const z = aroundX * upY;
      const length = Math.sqrt(x * x + y * y + z * z);
      normals[at] = x / length;
      normals[at + 1] = y / length;
      normals[at + 2] = z / length;
    }
  }
  return normals;
}

function indicesOf({ segments, rings }: Lathe): Uint16Array<ArrayBuffer> {
  const indices = new Uint16Array(6 * segments * (rings - 1));
  let at = 0;
  const triangle = (a: number, b: number, c: number): void => {
    indices[at++] = a;
    indices[at++] = b;
    indices[at++] = c;
  };
  for (let ring = 0; ring < rings; ring++) {
    for (let column = 0; column < segments; column++) {
      const here = ring * (segments + 1) + column;
      const below = here + segments + 1;
      if (ring > 0) triangle(here, below, here + 1);
      if (ring < rings - 1) triangle(here + 1, below, below + 1);
    }
  }
  return indices;
}

/** A sine of a random phase, with a whole number of waves in each `period`. */
function wave(random: Random, waves: number, period: number): (at: number) => number {
  const phase = between(random, 0, 2 * Math.PI);
  return (at) => Math.sin(2 * Math.PI * waves * at / period + phase);
}

/** How finely a lathed shape is divided, and whether it has UVs. */
export type Fineness = Pick<Lathe, "segments" | "rings" | "textured">;

/** A ball with bumps like no other's. */
export function bumpyBall(random: Random, fineness: Fineness, across = 0.8): Shape {
  const depth = between(random, 0.06, 0.12);
  const radius = across / 2 / (1 + depth);
  return turn({
    ...fineness,
    profile: (down) => [radius * Math.sin(Math.PI * down), radius * Math.cos(Math.PI * down)],
    outline: () => 1,
    reliefAround: scaled(wave(random, 3 + choose(random, 3), 2 * Math.PI), depth),
    reliefDown: wave(random, 2 + choose(random, 2), 1),
  });
}

/** A tower that stands on the origin, with rounded corners, piers, storeys and a pitched roof. */
export function building(random: Random, fineness: Fineness, width: number): Shape {
  const height = between(random, 10, 40);
  const roof = between(random, 0.5, 4);
  const squareness = between(random, 4, 12);
  const eaves = 1 / fineness.rings;
  const storeys = Math.min(Math.round(height / 3), Math.floor(fineness.rings / 4));
  const piers = Math.min(16, Math.floor(fineness.segments / 4));
  return turn({
    ...fineness,
    profile(down: number): [number, number] {
      if (down === 0) return [0, height + roof];
      return [width / 2, height * Math.max(0, (1 - eaves - down) / (1 - 2 * eaves))];
    },
    outline: (angle) =>
      (Math.abs(Math.sin(angle)) ** squareness + Math.abs(Math.cos(angle)) ** squareness) **
        (-1 / squareness),
    reliefAround: scaled(wave(random, piers, 2 * Math.PI), 0.025),
    reliefDown: wave(random, storeys, 1),
  });
}

function scaled(curve: (at: number) => number, factor: number): (at: number) => number {
  return (at) => factor * curve(at);
}

/** Squares of two random colours. It reads the same upside down, as engines differ in that. */
export function checkers(random: Random, edge: number, squares: number): Image {
  const color = (least: number): number[] =>
    Array.from({ length: 3 }, () => between(random, least, least + 110));
  const colors = new Uint32Array(Uint8Array.of(...color(140), 255, ...color(60), 255).buffer);
  const square = (at: number): number => Math.floor((at + 0.5) * squares / edge + 0.5);
  const texels = new Uint32Array(edge * edge);
  for (let y = 0; y < edge; y++) {
    for (let x = 0; x < edge; x++) texels[y * edge + x] = colors[(square(x) + square(y)) & 1];
  }
  return { edge, pixels: new Uint8Array(texels.buffer) };
}
