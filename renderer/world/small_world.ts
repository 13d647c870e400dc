import type { SceneContents } from "../../scene/snapshot.ts";
import type { Optimisations } from "../optimisations.ts";

/**
 * Up to this many objects and entries, the CPU places and culls them. That spares a small scene four
 * compute pipelines at its start; docs/performance.md says what they cost.
 */
const SMALL_WORLD = 64;

/** Far fewer than it takes to turn levels of detail or occlusion culling on. */
const FEW_TRIANGLES = 500_000;

export function hasFewEntries({ slotCount, appearances }: SceneContents): boolean {
  return slotCount <= SMALL_WORLD &&
    appearances.reduce((sum, it) => sum + (it?.materials.length ?? 0), 0) <= SMALL_WORLD;
}

/** Whether a scene is sure to leave a small world small. */
export function staysSmall(scene: SceneContents, allowed: Optimisations): boolean {
  if (allowed.pooling || allowed.levelsOfDetail || allowed.occlusion) return false;
  if (!hasFewEntries(scene)) return false;
  const indices = scene.appearances.reduce((sum, it) => sum + (it?.mesh.indices.length ?? 0), 0);
  return indices / 3 <= FEW_TRIANGLES;
}
