import { type Bounds, type Vec3, vec3 } from "../common_api.ts";

export function middleOf({ min, max }: Bounds): Vec3 {
  return vec3.scale(vec3.add(min, max), 0.5);
}

export function sizeOf({ min, max }: Bounds): Vec3 {
  return vec3.subtract(max, min);
}
