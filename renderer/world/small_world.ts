import { meshEdits } from "../../scene/mesh.ts";
import type { SceneContents } from "../../scene/snapshot.ts";
import type { Optimisations } from "../optimisations.ts";

/**
 * Up to this many objects and entries, the CPU places and culls them. That spares a small scene
 * four compute pipelines at its start; docs/performance.md says what they cost.
 */
const SMALL_WORLD = 64;

/** Far fewer than it takes to turn levels of detail or occlusion culling on. */
const FEW_TRIANGLES = 500_000;

/** Hidden objects count, and so do the slots that removed ones have left. */
export function hasFewEntries({ slotCount, appearances }: SceneContents): boolean {
  return slotCount <= SMALL_WORLD &&
    appearances.reduce((sum, it) => sum + (it?.materials.length ?? 0), 0) <= SMALL_WORLD;
}

/** Whether a scene is sure to leave a small world small. */
export function staysSmall(scene: SceneContents, allowed: Optimisations): boolean {
  if (allowed.pooling || allowed.levelsOfDetail || allowed.occlusion) return false;
  if (!hasFewEntries(scene)) return false;
  const meshes = scene.appearances.flatMap((appearance) => appearance?.mesh ?? []);
  // A world counts the triangles that a mesh had when it came, which may have been more.
  if (meshes.some((mesh) => meshEdits.version(mesh) > 0)) return false;
  return meshes.reduce((sum, { indices }) => sum + indices.length / 3, 0) <= FEW_TRIANGLES;
}
