import type { Mesh } from "../../../scene/mod.ts";
import { onceFor } from "../../gpu/once_for.ts";
import { type VertexLayout, vertexLayout } from "../../resources/vertex_layout.ts";

/**
 * A built index packs a piece and a vertex into 32 bits, so the more vertices a mesh has, the fewer
 * pieces a draw can have. Meshes are grouped by which of these bit counts their vertices need.
 */
const VERTEX_BITS = [12, 16, 20, 24] as const;

export const MAX_POOLED_VERTICES = 2 ** VERTEX_BITS.at(-1)!;

/** What pooled meshes must have in common to share a draw. */
export class MeshKind {
  readonly topology = "triangles";

  constructor(readonly layout: VertexLayout, readonly vertexBits: number) {}
}

const kindsFor = onceFor((layout: VertexLayout) =>
  VERTEX_BITS.map((bits) => new MeshKind(layout, bits))
);

export function kindOf(mesh: Mesh): MeshKind {
  return kindsFor(vertexLayout(mesh)).find(({ vertexBits }) =>
    mesh.vertexCount <= 2 ** vertexBits
  )!;
}
