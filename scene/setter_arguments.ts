/**
 * Checks a setter's arguments and puts them in a shared array, which is valid until the next call.
 * Passed on as numbers, each would be boxed by any call that V8 does not inline.
 */

import { requireVector } from "./error.ts";
import { unitQuaternion } from "./transform.ts";

const shared = new Float64Array(4);

/** The rotation as a unit quaternion. */
export function rotationArguments(x: number, y: number, z: number, w: number): Float64Array {
  const inverse = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
  // The slow way refuses what is no rotation, and copes with squares that overflow or underflow.
  if (!(inverse > 0 && inverse < 1e150)) {
    shared.set(unitQuaternion([x, y, z, w]));
    return shared;
  }
  shared[0] = x * inverse;
  shared[1] = y * inverse;
  shared[2] = z * inverse;
  shared[3] = w * inverse;
  return shared;
}

/** A position or a scale. `what` completes "Cannot set ...". */
export function vectorArguments(what: string, x: number, y: number, z: number): Float64Array {
  requireVector(what, x, y, z);
  shared[0] = x;
  shared[1] = y;
  shared[2] = z;
  return shared;
}
