/** From batches to draw calls. */

import type {
  AnyHandle,
  BindGroupHandle,
  DrawRecorder,
  RenderPipelineHandle,
} from "../../rhi/mod.ts";
import type { BindGroup } from "../gpu/bind_group.ts";
import type { TargetFormat } from "../gpu/pipelines.ts";
import type { DrawStep } from "../gpu/steps.ts";
import type { MeshBuffers } from "../resources/meshes.ts";
import type { Faces, MaterialPipelines, PipelineKey } from "../shading/pipelines.ts";
import { VISIBLE } from "../shading/structs.ts";
import type { LightingFeatures, ShaderVariant } from "../shading/variant.ts";
import { VISIBLE_SLOT } from "../shading/vertex_input.ts";
import {
  type Batch,
  drawRange,
  isGlass,
  isPooled,
  isWide,
  type MeshBatch,
  needsSorting,
} from "./batch.ts";
import { isClosed } from "./closed_meshes.ts";
import type { DrawList } from "./draw_list.ts";
import type { Run } from "./sorted_list.ts";
import type { World } from "./world.ts";

/** From this many objects on, it is worth checking whether their mesh is closed. */
const MANY_CASTERS = 256;

/** How a draw list is drawn. It is the same object for as long as all of this holds. */
export interface DrawContext {
  readonly pipelines: MaterialPipelines;
  readonly format: TargetFormat;
  readonly lighting: LightingFeatures;
  /** Group 0. */
  readonly viewGroup: BindGroup;
  /** Group 2. A shadow map has none. */
  readonly lightGroup: BindGroup | undefined;
  /** Whether it draws only the solid parts of blended batches. */
  readonly solidParts?: boolean;
  /** Whether the view begins before every object, as that of the sun does. */
  readonly isFromOutside?: boolean;
}

/** Whether the context is that of a shadow map, or of a camera's depth alone. */
export function isDepthOnly({ format }: DrawContext): boolean {
  return format.colorFormat === undefined;
}

/** Lines and points have no width in the world, so they cast no shadow. Nor does a catcher. */
export function isDrawnIn({ mesh, materialClass }: Batch, context: DrawContext): boolean {
  if (!isDepthOnly(context)) return true;
  return mesh.topology === "triangles" && !materialClass.ir.catchesShadow;
}

/** What must be bound to draw a batch. */
interface BoundBatch {
  readonly pipeline: RenderPipelineHandle;
  readonly groups: readonly BindGroupHandle[];
  /** Undefined for a wide or a pooled batch, whose shader reads the mesh itself. */
  readonly buffers: MeshBuffers | undefined;
}

/** The sides to draw in turn. A blended, double-sided object shows its back through its front. */
export function sidesOf(batch: Batch): readonly Faces[] {
  const { doubleSided, alphaMode } = batch.materialClass.example;
  if (!doubleSided) return ["front"];
  if (alphaMode !== "blend" || batch.mesh.topology !== "triangles") return ["both"];
  // Its back is a piece of its own, whose triangles are turned over.
  if (isPooled(batch)) return ["front"];
  const { min, max } = batch.mesh.submeshes[batch.submesh].bounds;
  const isFlat = !batch.deformed && min.some((least, axis) => least >= max[axis]);
  return isFlat ? ["both"] : ["back", "front"];
}

/** Whether the batch is blended, and yet may have pixels that nothing shows through. */
function isPartlySolid(batch: Batch): boolean {
  return batch.materialClass.partlySolid.size > 0 && !isGlass(batch);
}

function partOf(batch: Batch, context: DrawContext): ShaderVariant["part"] {
  if (isDepthOnly(context) || !isPartlySolid(batch)) return undefined;
  return context.solidParts ? "solid" : "clear";
}

export function pipelineKey(
  world: World,
  batch: Batch,
  context: DrawContext,
  faces: Faces,
): PipelineKey {
  const { format, lighting } = context;
  const { ir, example } = batch.materialClass;
  const variant = {
    ir,
    layout: (isPooled(batch) ? batch.mesh : world.batchResources.buffersOf(batch)).layout,
    topology: batch.mesh.topology,
    isWide: isWide(batch),
    isPooled: isPooled(batch),
    isDeformed: batch.deformed !== undefined,
    instanceStride: batch.instances?.stride ?? 0,
    mirrored: batch.mirrored,
    alphaMode: example.alphaMode,
    part: partOf(batch, context),
    doubleSided: example.doubleSided,
    lighting,
    depthOnly: isDepthOnly(context),
  };
  const isShadowMap = isDepthOnly(context) && !format.isPrepass;
  return { variant, faces: isShadowMap ? castingFaces(batch, context) : faces, format };
}

/** Either side of a face blocks light. But from outside a solid, its back faces add only work. */
function castingFaces(batch: Batch, { isFromOutside }: DrawContext): Faces {
  if (!isFromOutside || isPooled(batch) || needsSorting(batch)) return "both";
  const { example, ir, maxVertexOffset } = batch.materialClass;
  const isPlain = example.alphaMode === "opaque" && !ir.discards && maxVertexOffset === 0;
  return isPlain && batch.capacity >= MANY_CASTERS && isClosed(batch.mesh, batch.submesh)
    ? "front"
    : "both";
}

/** Uploads and compiles whatever the batch still lacks. */
export function prepareBatch(
  list: DrawList,
  batch: Batch,
  context: DrawContext,
  faces: Faces,
): BoundBatch {
  const { ir, example, userGroup } = batch.materialClass;
  const { world } = list;
  const groups = [viewGroupOf(list, batch, context), world.batchResources.groupOf(batch)];
  const readsLights = ir.isLit || (ir.catchesShadow && context.lighting.shadows);
  if (readsLights && context.lightGroup) groups.push(context.lightGroup);
  // A pipeline's groups can have no gap, so an unlit material repeats one.
  else if (userGroup) groups.push(context.viewGroup);
  if (userGroup) groups.push(userGroup);
  const key = pipelineKey(world, batch, context, faces);
  const layouts = groups.map(({ layout }) => layout);
  return {
    pipeline: context.pipelines.obtain(key, example.program.name, layouts),
    groups: groups.map(({ handle }) => handle),
    buffers: isPooled(batch) || isWide(batch) ? undefined : world.batchResources.buffersOf(batch),
  };
}

function viewGroupOf(list: DrawList, batch: Batch, { viewGroup }: DrawContext): BindGroup {
  if (!isPooled(batch)) return viewGroup;
  return (needsSorting(batch) ? list.blendedPieces : list.opaquePieces).groupFor(viewGroup);
}

export function handlesOf({ pipeline, groups, buffers }: BoundBatch): AnyHandle[] {
  return buffers ? [pipeline, ...groups, buffers.vertices, buffers.indices] : [pipeline, ...groups];
}

/** Binds what differs from the draw before. */
export function bind(recorder: DrawRecorder, next: BoundBatch, bound?: BoundBatch): void {
  if (next.pipeline !== bound?.pipeline) recorder.setPipeline(next.pipeline);
  next.groups.forEach((group, index) => {
    if (group !== bound?.groups[index]) recorder.setBindGroup(index, group);
  });
  if (!next.buffers || next.buffers === bound?.buffers) return;
  const { layout, vertices, vertexCapacity, indices, indexFormat } = next.buffers;
  layout.streams.forEach(({ before }, index) => {
    recorder.setVertexBuffer(VISIBLE_SLOT + 1 + index, vertices, 4 * before * vertexCapacity);
  });
  recorder.setIndexBuffer(indices, indexFormat);
}

/**
 * Draws blended runs. Their solid parts come first and write depth, since no order of objects can
 * make a mesh hide its own far side.
 */
export function planBlended(list: DrawList, runs: readonly Run[], context: DrawContext): DrawStep {
  const solid = isDepthOnly(context) ? [] : runs.filter(({ batch }) => isPartlySolid(batch));
  const drawRest = planRuns(list, runs, context);
  if (solid.length === 0) return drawRest;
  const drawSolid = planRuns(list, solid, { ...context, solidParts: true });
  return (pass) => {
    drawSolid(pass);
    drawRest(pass);
  };
}

/** Draws runs of the part of a list that the CPU culled. */
export function planRuns(list: DrawList, runs: readonly Run[], context: DrawContext): DrawStep {
  const sidesByBatch = new Map<Batch, BoundBatch[]>();
  for (const { batch } of runs) {
    if (sidesByBatch.has(batch)) continue;
    // A shadow map draws both sides at once.
    const faces = sidesOf(batch).slice(0, isDepthOnly(context) ? 1 : undefined);
    const sides = isDrawnIn(batch, context)
      ? faces.map((side) => prepareBatch(list, batch, context, side))
      : [];
    sidesByBatch.set(batch, sides);
  }
  const visible = list.sorted.visible.handle;
  return (pass) => {
    let bound: BoundBatch | undefined;
    let boundOffset: number | undefined;
    const draw = (batch: MeshBatch, side: BoundBatch, entry: number, entries: number): void => {
      const { first, count } = drawRange(batch);
      // GPU instances count from 0, and all read the entry that the buffer is bound at.
      const offset = batch.instances ? entry * VISIBLE.bytes : 0;
      const firstInstance = batch.instances ? 0 : entry;
      const instances = batch.instances?.count ?? entries;
      if (count === 0 || instances === 0) return;
      if (offset !== boundOffset) pass.setVertexBuffer(VISIBLE_SLOT, visible, boundOffset = offset);
      bind(pass, side, bound);
      bound = side;
      if (side.buffers) pass.drawIndexed(count, instances, first, 0, firstInstance);
      else pass.draw(count, instances, first, firstInstance);
    };
    for (const { batch, first, count } of runs) {
      const sides = sidesByBatch.get(batch)!;
      if (isPooled(batch)) {
        if (sides.length === 0) continue;
        bind(pass, sides[0], bound);
        bound = sides[0];
        boundOffset = undefined;
        list.blendedPieces.draw(pass, first);
        continue;
      }
      const together = sides.length > 1 || batch.instances ? 1 : count;
      for (let entry = first; entry < first + count; entry += together) {
        for (const side of sides) draw(batch, side, entry, together);
      }
    }
  };
}
