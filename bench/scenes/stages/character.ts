/** A figure of 25 joints and 2,000 vertices, with a walk of one second. */
import type { Vec3 } from "../../../scene/mod.ts";
import type { Shape } from "./stage.ts";

interface Joint {
  readonly name: string;
  /** Its parent comes before it; -1 for the first. */
  readonly parent: number;
  /** In its parent's space, and in the figure's. No joint is turned at rest. */
  readonly offset: Vec3;
  readonly position: Vec3;
  /** A quaternion for each of the walk's times. */
  readonly rotations: Float32Array<ArrayBuffer>;
}

export interface Character {
  readonly shape: Shape;
  readonly joints: readonly Joint[];
  /** Four for each vertex. */
  readonly jointIndices: Uint8Array<ArrayBuffer>;
  readonly jointWeights: Float32Array<ArrayBuffer>;
  readonly times: Float32Array<ArrayBuffer>;
  /** The first joint's position at each of the times. */
  readonly rootPositions: Float32Array<ArrayBuffer>;
}

export const WALK_SECONDS = 1;
const KEYS = 31;
const RINGS = 8;
const SEGMENTS = 10;

/** A chain of joints: where it hangs, the step from each joint to the next, and how it swings. */
interface Limb {
  readonly parent: number;
  readonly start: Vec3;
  readonly step: Vec3;
  readonly radius: number;
  readonly radians: number;
  readonly phase: number;
}

const JOINTS_PER_LIMB = 5;
const LIMBS: readonly Limb[] = [
  { parent: -1, start: [0, 0.9, 0], step: [0, 0.17, 0], radius: 0.14, radians: 0.05, phase: 0 },
  ...[-1, 1].flatMap((side): Limb[] => {
    const phase = side * Math.PI / 2;
    const arm: Vec3 = [side * 0.03, -0.13, 0];
    const leg: Vec3 = [0, -0.18, 0];
    return [
      {
        parent: 3,
        start: [side * 0.2, 0, 0],
        step: arm,
        radius: 0.05,
        radians: 0.3,
        phase: -phase,
      },
      { parent: 0, start: [side * 0.1, 0, 0], step: leg, radius: 0.07, radians: 0.25, phase },
    ];
  }),
];

export function character(): Character {
  const times = Float32Array.from({ length: KEYS }, (_, key) => WALK_SECONDS * key / (KEYS - 1));
  const cycle = Array.from(times, (time) => 2 * Math.PI * time / WALK_SECONDS);
  const joints: Joint[] = [];
  for (const limb of LIMBS) {
    for (let link = 0; link < JOINTS_PER_LIMB; link++) {
      const parent = link === 0 ? limb.parent : joints.length - 1;
      const offset = link === 0 ? limb.start : limb.step;
      const [x, y, z] = joints[parent]?.position ?? [0, 0, 0];
      const rotations = Float32Array.from(cycle.flatMap((angle) => {
        const half = limb.radians * Math.sin(angle + limb.phase - link / 2) / 2;
        return [Math.sin(half), 0, 0, Math.cos(half)];
      }));
      const position = [x + offset[0], y + offset[1], z + offset[2]] as const;
      joints.push({ name: `joint${joints.length}`, parent, offset, position, rotations });
    }
  }
  const bobs = cycle.flatMap((angle) => [0, 0.9 + 0.03 * Math.cos(2 * angle), 0]);
  return { ...skin(joints), joints, times, rootPositions: Float32Array.from(bobs) };
}

/** A tube along each bone. Every vertex follows its joint and the three above it. */
function skin(
  joints: readonly Joint[],
): Pick<Character, "shape" | "jointIndices" | "jointWeights"> {
  const positions: number[] = [];
  const normals: number[] = [];
  const indices: number[] = [];
  const jointIndices: number[] = [];
  const jointWeights: number[] = [];
  const above = (joint: number): number => Math.max(joints[joint].parent, 0);
  joints.forEach(({ position }, joint) => {
    const { step, radius } = LIMBS[Math.floor(joint / JOINTS_PER_LIMB)];
    for (let ring = 0; ring < RINGS; ring++) {
      // It reaches into the next tube, so that no gap opens at the joint.
      const along = 1.1 * ring / (RINGS - 1);
      const shared = 0.5 - 0.4 * along;
      for (let segment = 0; segment < SEGMENTS; segment++) {
        const angle = Math.sign(step[1]) * 2 * Math.PI * segment / SEGMENTS;
        const normal = [Math.sin(angle), 0, Math.cos(angle)];
        const vertex = positions.length / 3;
        const next = vertex - segment + (segment + 1) % SEGMENTS;
        positions.push(
          ...normal.map((n, axis) => position[axis] + along * step[axis] + radius * n),
        );
        normals.push(...normal);
        jointIndices.push(joint, above(joint), above(above(joint)), above(above(above(joint))));
        jointWeights.push(1 - shared, 0.9 * shared, 0.07 * shared, 0.03 * shared);
        if (ring === RINGS - 1) continue;
        indices.push(vertex, next, next + SEGMENTS, vertex, next + SEGMENTS, vertex + SEGMENTS);
      }
    }
  });
  return {
    shape: {
      positions: Float32Array.from(positions),
      normals: Float32Array.from(normals),
      indices: Uint16Array.from(indices),
    },
    jointIndices: Uint8Array.from(jointIndices),
    jointWeights: Float32Array.from(jointWeights),
  };
}
