/** A batch is what one draw call draws. */

import { boundsCenter, boundsExtent } from "../../scene/bounds.ts";
import { groupBy } from "../../scene/group_by.ts";
import type { AlphaMode, Mesh, Vec3 } from "../../scene/mod.ts";
import type { InstanceSource } from "../../scene/snapshot.ts";
import { add } from "../../scene/vector.ts";
import type { DeformedCopies } from "./deformed_copies.ts";
import type { MaterialClass } from "./materials.ts";
import { MeshKind } from "./pool/mesh_kind.ts";

/** What entries must share to be one draw. An entry is one submesh of one object. */
export interface BatchKey<Geometry = Mesh | MeshKind> {
  /** Pooled entries have meshes of their own, and share only their kind. */
  readonly mesh: Geometry;
  readonly submesh: number;
  readonly materialClass: MaterialClass;
  readonly mirrored: boolean;
  readonly instances: InstanceSource | undefined;
  /** Where skinned or morphed entries have their vertices. Those are never pooled. */
  readonly deformed?: DeformedCopies;
}

/** A range of entries. An entry's index within it never changes, even when the range moves. */
interface EntryRange {
  readonly id: number;
  users: number;
  start: number;
  capacity: number;
  /** Indices below this have been handed out; those in `vacant` came back. */
  used: number;
  readonly vacant: number[];
}

export type MeshBatch = BatchKey<Mesh> & EntryRange;
export type PooledBatch = BatchKey<MeshKind> & EntryRange;
export type Batch = MeshBatch | PooledBatch;

/** Larger than any view, and yet small enough to scale in an f32. */
const UNBOUNDED = 1e18;
/** The invocations of a vertex shader that draw a wide line or a large point. */
const QUAD_CORNERS = 6;

export function isPooled(batch: Batch): batch is PooledBatch {
  return batch.mesh instanceof MeshKind;
}

export function isEmpty({ used, vacant }: Batch): boolean {
  return used === vacant.length;
}

export function isGlass({ materialClass }: BatchKey): boolean {
  return materialClass.ir.layers.has("transmission");
}

/** As far as the order of drawing goes. Glass is sorted among the blended objects. */
function alphaModeOf(batch: BatchKey): AlphaMode {
  return isGlass(batch) ? "blend" : batch.materialClass.example.alphaMode;
}

/** The width in pixels of its lines or points; 1 for triangles. */
export function pixelSize({ mesh, materialClass: { example } }: BatchKey): number {
  if (mesh.topology === "triangles") return 1;
  return mesh.topology === "lines" ? example.lineWidth : example.pointSize;
}

export function isWide(batch: BatchKey): boolean {
  return pixelSize(batch) !== 1;
}

/**
 * Whether only the CPU can list its entries: they must be ordered, each is a draw of its own, or each
 * has the bounds of its own pose.
 */
export function needsSorting(batch: BatchKey): boolean {
  return alphaModeOf(batch) === "blend" || batch.instances !== undefined ||
    batch.deformed !== undefined;
}

/** The indices to draw, or for a wide batch the vertices. */
export function drawRange(batch: MeshBatch): { first: number; count: number } {
  const { start, count } = batch.mesh.submeshes[batch.submesh];
  if (!isWide(batch)) return { first: start, count };
  const primitives = batch.mesh.topology === "lines" ? count / 2 : count;
  return { first: 0, count: primitives * QUAD_CORNERS };
}

/** How far beyond its vertices an entry can draw. */
export function cullingMargin(batch: BatchKey): number {
  const { instances, materialClass } = batch;
  const isUnknown = isWide(batch) || (instances !== undefined && !instances.bounds);
  return Math.min(isUnknown ? Infinity : materialClass.maxVertexOffset, UNBOUNDED);
}

/** A box in an object's own space around all that an entry can draw, unless it is deformed. */
export function cullingBox(batch: MeshBatch): { center: Vec3; extent: Vec3 } {
  const { mesh, submesh, instances } = batch;
  const bounds = instances?.bounds ?? mesh.submeshes[submesh].bounds;
  const margin = cullingMargin(batch);
  return {
    center: boundsCenter(bounds),
    extent: add(boundsExtent(bounds), [margin, margin, margin]),
  };
}

/** Those of the batches that have entries: by alpha mode as given, and then by program. */
export function inDrawingOrder(
  batches: readonly (Batch | undefined)[],
  ...modes: AlphaMode[]
): Batch[] {
  return modes.flatMap((mode) => {
    const matching = batches.filter((batch): batch is Batch =>
      batch !== undefined && alphaModeOf(batch) === mode && !isEmpty(batch)
    );
    return [...groupBy(matching, ({ materialClass }) => materialClass.ir).values()].flat();
  });
}
