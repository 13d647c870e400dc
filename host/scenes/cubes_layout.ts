/**
 * The `cubes` scene as plain numbers. Every contender of the benchmark draws from this, so it loads
 * no engine. Colours are linear.
 *
 * @module
 */
import type { Bounds, Color, Vec3 } from "../../scene/mod.ts";

/** A metallic-roughness material. */
export interface Finish {
  /** The diffuse colour, or a metal's reflectance. */
  readonly baseColor: Color;
  /** From 0 to 1. */
  readonly metallic: number;
  /** From 0 to 1. */
  readonly roughness: number;
}

/** How many meshes there are, and how many materials. */
export const KINDS = 16;

/** The width, height and depth of each mesh. Boxes stand one metre apart. */
export const BOX_SIZES: readonly Vec3[] = Array.from({ length: KINDS }, (_, kind) => [
  0.4 + 0.1 * (kind % 4),
  0.4 + 0.08 * Math.floor(kind / 4),
  0.4 + 0.02 * (kind * 7 % KINDS),
]);

/** The materials, once around the colour wheel. */
export const FINISHES: readonly Finish[] = Array.from({ length: KINDS }, (_, kind) => {
  const channel = (third: number): number =>
    0.05 + 0.8 * Math.cos(Math.PI * (kind / KINDS - third / 3)) ** 4;
  return {
    baseColor: [channel(0), channel(1), channel(2)],
    metallic: kind % 4 === 3 ? 0.5 : 0,
    roughness: 0.3 + 0.04 * (kind * 5 % KINDS),
  };
});

/** The one light: the unit direction that it shines in, and its lux. */
export const SUN: { readonly direction: Vec3; readonly intensity: number } = {
  direction: [-4 / 9, -4 / 9, -7 / 9],
  intensity: 4,
};

/** The camera's vertical field of view in radians. It always looks at the origin. */
export const FOV_Y = Math.PI / 6;

const ELEVATION = 0.3;
const FIRST_AZIMUTH = 0.35;
const ORBIT_RADIANS_PER_SECOND = 0.15;
const PHASES = 64;
const BOB_METRES = 0.15;
const BOB_RADIANS_PER_SECOND = 2;

/** Which of {@link BOX_SIZES} an object has. */
export function meshOf(index: number): number {
  return index % KINDS;
}

/** Which of {@link FINISHES} an object has. Any 256 objects in a row have every pairing. */
export function materialOf(index: number): number {
  return Math.floor(index / KINDS) % KINDS;
}

/** Which of the {@link bobHeights} an object follows. */
export function phaseOf(index: number): number {
  return index & (PHASES - 1);
}

/**
 * How far objects of each phase are above their places of rest. A sine for each object would cost
 * several times what any engine does with the result.
 */
export function bobHeights(seconds: number): Float64Array {
  const heights = new Float64Array(PHASES);
  for (let phase = 0; phase < PHASES; phase++) {
    heights[phase] = BOB_METRES * Math.sin(seconds * BOB_RADIANS_PER_SECOND + phase * 0.7);
  }
  return heights;
}

/** Objects in a cubic grid around the origin, filled layer by layer, and a camera that sees all. */
export class CubeGrid {
  /** How many objects there are. */
  readonly count: number;
  /** The x, y and z of each object at rest. */
  readonly positions: Float32Array;
  /** The box around the objects, wherever they bob. */
  readonly bounds: Bounds;
  /** From the camera to the origin. */
  readonly distance: number;

  /** Lays out `count` objects. */
  constructor(count: number) {
    const side = Math.max(1, Math.ceil(Math.cbrt(count) - 1e-9));
    const layers = Math.max(1, Math.ceil(count / side ** 2));
    this.count = count;
    this.positions = new Float32Array(count * 3);
    for (let index = 0; index < count; index++) {
      this.positions[index * 3] = index % side - (side - 1) / 2;
      this.positions[index * 3 + 1] = Math.floor(index / side ** 2) - (layers - 1) / 2;
      this.positions[index * 3 + 2] = Math.floor(index / side) % side - (side - 1) / 2;
    }
    const across = side / 2;
    const up = layers / 2;
    this.bounds = { min: [-across, -up, -across], max: [across, up, across] };
    this.distance = distanceToSee(across * Math.SQRT2, up);
  }

  /** Where the orbiting camera is. */
  eye(seconds: number): Vec3 {
    const azimuth = FIRST_AZIMUTH + seconds * ORBIT_RADIANS_PER_SECOND;
    const radius = this.distance * Math.cos(ELEVATION);
    const height = this.distance * Math.sin(ELEVATION);
    return [radius * Math.sin(azimuth), height, radius * Math.cos(azimuth)];
  }
}

/** The least distance from which the cylinder that the turning grid sweeps fits top to bottom. */
function distanceToSee(radius: number, halfHeight: number): number {
  const sin = Math.sin(ELEVATION);
  const cos = Math.cos(ELEVATION);
  const forNearRim = (y: number): number =>
    Math.abs(y * cos - radius * sin) / Math.tan(FOV_Y / 2) + radius * cos + y * sin;
  return Math.max(forNearRim(halfHeight), forNearRim(-halfHeight));
}
