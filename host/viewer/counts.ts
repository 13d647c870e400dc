import type { Mesh, Model } from "../common_api.ts";

/** What a model is made of. */
export interface ModelCounts {
  /** Those that are drawn: a mesh counts once for each part that has it. */
  readonly triangles: number;
  /** Counted like the triangles. */
  readonly vertices: number;
  /** Its meshes, once for each place that has one. */
  readonly parts: number;
  /** The different ones, with those of its variants. */
  readonly materials: number;
  /** The different ones among those materials'. */
  readonly textures: number;
}

/** Counts what a model is made of. */
export function countModel({ parts }: Model): ModelCounts {
  const materials = new Set(
    parts.flatMap(({ material, variants }) => [material, ...variants?.values() ?? []].flat()),
  );
  return {
    triangles: parts.reduce((sum, { mesh }) => sum + trianglesOf(mesh), 0),
    vertices: parts.reduce((sum, { mesh }) => sum + mesh.vertexCount, 0),
    parts: parts.length,
    materials: materials.size,
    textures: new Set([...materials].flatMap(({ textures }) => textures)).size,
  };
}

export function trianglesOf({ topology, submeshes }: Mesh): number {
  return topology === "triangles" ? submeshes.reduce((sum, { count }) => sum + count / 3, 0) : 0;
}
