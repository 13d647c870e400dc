import type { Camera } from "../scene/mod.ts";
import { add, rotationBasis, scale, type Vec3 } from "../scene/vector.ts";

/** What a camera sees, relative to itself: world axes, with the eye at the origin. */
export interface Frustum {
  readonly eye: Vec3;
  readonly right: Vec3;
  readonly up: Vec3;
  readonly forward: Vec3;
  readonly orthographic: boolean;
  readonly near: number;
  /** Half the width and height: at depth 1, or at any depth when it is orthographic. */
  readonly halfSize: readonly [number, number];
  /** To clip space with reversed depth, column-major. */
  readonly matrix: readonly number[];
  /** Six unit normals that point inwards, each followed by its offset. */
  readonly planes: Float64Array;
}

type Row = readonly [direction: Vec3, offset: number];

const EVERYWHERE: Row = [[0, 0, 0], 1];

export function frustumOf(camera: Camera, aspect: number, culling: boolean): Frustum {
  const { projection, position: eye } = camera, { near } = projection;
  const [right, up, back] = rotationBasis(camera.rotation), forward = scale(back, -1);
  const orthographic = projection.type === "orthographic";
  const halfHeight = orthographic ? projection.height / 2 : Math.tan(projection.fovY / 2);
  const halfSize = [halfHeight * aspect, halfHeight] as const;

  const x: Row = [scale(right, 1 / halfSize[0]), 0], y: Row = [scale(up, 1 / halfSize[1]), 0];
  const w: Row = orthographic ? EVERYWHERE : [forward, 0];
  // With perspective, depth is near / distance: 1 at the near plane, and 0 at infinity.
  const z: Row = orthographic
    ? [scale(back, 1 / (projection.far - near)), projection.far / (projection.far - near)]
    : [[0, 0, 0], near];
  const rows = [x, y, z, w];
  const matrix = [0, 1, 2].flatMap((axis) => rows.map(([direction]) => direction[axis]));
  matrix.push(...rows.map(([, offset]) => offset));

  // The sides stand a little wide, so that rounding never culls what touches an edge pixel.
  const sides = [x, y].flatMap((row) => [plane(w, row, 0.99), plane(w, row, -0.99)]);
  const ends = [plane(w, z, -1), orthographic ? plane(z, w, 0) : EVERYWHERE];
  const planes = new Float64Array(24);
  [...sides, ...ends].forEach((row, index) => {
    const [normal, offset] = culling ? row : EVERYWHERE;
    planes.set(normal, 4 * index);
    planes[4 * index + 3] = offset;
  });
  return { eye, right, up, forward, orthographic, near, halfSize, matrix, planes };
}

/** The plane where `a + factor * b` is zero. */
function plane(a: Row, b: Row, factor: number): Row {
  const normal = add(a[0], scale(b[0], factor)), size = Math.hypot(...normal);
  return [scale(normal, 1 / size), (a[1] + factor * b[1]) / size];
}
