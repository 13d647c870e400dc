import { type Affine, applyAffine } from "./transform.ts";
import { add, applyBasis, type Basis, scale, subtract, type Vec3 } from "./vector.ts";

/** An axis-aligned box. */
export interface Bounds {
  /** The corner with the least coordinates. */
  readonly min: Vec3;
  /** The corner with the greatest coordinates. */
  readonly max: Vec3;
}

export function boundsCenter({ min, max }: Bounds): Vec3 {
  return scale(add(min, max), 0.5);
}

/** Half of the box's size on each axis. */
export function boundsExtent({ min, max }: Bounds): Vec3 {
  return scale(subtract(max, min), 0.5);
}

export function unionBounds(a: Bounds | undefined, b: Bounds): Bounds {
  if (!a) return b;
  const pick = (choose: typeof Math.min, p: Vec3, q: Vec3): Vec3 => [
    choose(p[0], q[0]),
    choose(p[1], q[1]),
    choose(p[2], q[2]),
  ];
  return { min: pick(Math.min, a.min, b.min), max: pick(Math.max, a.max, b.max) };
}

export function transformBounds(bounds: Bounds, transform: Affine): Bounds {
  const abs = ([x, y, z]: Vec3): Vec3 => [Math.abs(x), Math.abs(y), Math.abs(z)];
  const [x, y, z] = transform.basis;
  const magnitudes: Basis = [abs(x), abs(y), abs(z)];
  const center = applyAffine(transform, boundsCenter(bounds));
  const extent = applyBasis(magnitudes, boundsExtent(bounds));
  return { min: subtract(center, extent), max: add(center, extent) };
}
