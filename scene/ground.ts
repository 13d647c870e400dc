/** A floor that only catches shadow. */

import { type Bounds, boundsCenter, boundsExtent } from "./bounds.ts";
import { requireKnown, SceneError } from "./error.ts";
import type { LightOptions } from "./light.ts";
import type { Material } from "./material/material.ts";
import { shadowMaterial, type ShadowMaterialOptions } from "./material/shadow_catcher.ts";
import { Mesh } from "./mesh.ts";
import { length, type Vec3 } from "./vector.ts";

/** The options of a scene's `addGround`. */
export interface GroundOptions extends ShadowMaterialOptions {
  /** What it lies under; the scene's visible objects by default. */
  readonly bounds?: Bounds;
}

/**
 * Its grid, in radii of what stands on it. On one vast quad, a rasteriser's rounding of the far
 * corners would shift the shadow.
 */
const LINES = [-100, -30, -10, -3, -1, 0, 1, 3, 10, 30, 100];
/** How far below it lies, in the same radii. */
const GAP = 1e-4;

/** From nearly above, so that the shadow stays in a framed picture, and too faint to change how anything looks. */
export const GROUND_LIGHT: LightOptions = {
  type: "directional",
  direction: [0.1, -1, -0.1],
  intensity: 1e-9,
  shadows: true,
};

export function createGround(
  options: GroundOptions,
  sceneBounds: () => Bounds | undefined,
): { mesh: Mesh; material: Material; position: Vec3 } {
  requireKnown("a ground", options, ["name", "color", "opacity", "bounds"]);
  const { bounds = sceneBounds(), name = "ground", ...look } = options;
  if (!bounds) {
    throw new SceneError(
      "invalid-value",
      "Cannot add a ground to an empty scene: add what stands on it first, or give bounds",
    );
  }
  const radius = length(boundsExtent(bounds)) || 1;
  const [x, , z] = boundsCenter(bounds);
  const mesh = groundMesh(name, radius);
  const material = shadowMaterial({ name, ...look });
  return { mesh, material, position: [x, bounds.min[1] - GAP * radius, z] };
}

function groundMesh(name: string, radius: number): Mesh {
  const { length: side } = LINES;
  const positions = LINES.flatMap((x) => LINES.flatMap((z) => [x * radius, 0, z * radius]));
  const indices: number[] = [];
  for (let corner = 0; corner < side * (side - 1); corner++) {
    if (corner % side === side - 1) continue;
    const across = corner + side;
    indices.push(corner, corner + 1, across, across, corner + 1, across + 1);
  }
  return new Mesh({
    name,
    positions: Float32Array.from(positions),
    normals: Float32Array.from(positions, (_, at) => Number(at % 3 === 1)),
    indices: Uint16Array.from(indices),
  });
}
