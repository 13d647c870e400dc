/** Fills a draw list's indirect draws with the entries that its view can see. */

import type { DrawnView } from "../frame/drawn_view.ts";
import type { Frame } from "../frame/state.ts";
import { BindGroup, readable, writable } from "../gpu/bind_group.ts";
import { onceFor } from "../gpu/once_for.ts";
import { computePipeline } from "../gpu/pipelines.ts";
import { VISIBLE } from "../shading/structs.ts";
import { BLOCK, DRAW, type DrawList } from "../world/draw_list.ts";
import cullCode from "./cull.wgsl" with { type: "text" };
import { BOXES_WGSL, dispatchEach, NO_OCCLUSION, occludingPipeline } from "./culling_code.ts";
import { type Phase, phaseGroup } from "./occlusion.ts";
import { listPieces } from "./pool.ts";

const CODE = BOXES_WGSL + BLOCK.wgsl + VISIBLE.wgsl + DRAW.wgsl + cullCode;

const mark = occludingPipeline("cull", CODE, "mark");
const count = computePipeline("cull", CODE + NO_OCCLUSION, "count");
const emit = computePipeline("cull", CODE + NO_OCCLUSION, "emit");

const groupOf = onceFor((list: DrawList) =>
  new BindGroup(list.scope, "cull", ["compute"], () => [
    readable(list.world.table.entries.whole),
    readable(list.world.table.rows.whole),
    writable(list.blocks.whole),
    writable(list.visible.whole),
    writable(list.draws.whole),
  ])
);

/** With a phase, it culls by occlusion too, and blended entries wait for the second one. */
export function cull(frame: Frame, view: DrawnView, phase?: Exclude<Phase, "ALL_SEEN">): void {
  const { list } = view;
  const occlusion = phase ? [phaseGroup(view, phase)] : [];
  if (list.world.hasMeshBatches) cullMeshBatches(frame, view, occlusion);
  if (list.world.hasPooledBatches) listPieces(frame, view, list.opaquePieces, occlusion);
  const drawsBlended = phase !== "SEEN_BEFORE" && !view.settings.target.format.isPrepass;
  if (list.sorted.hasPooled && drawsBlended) {
    listPieces(frame, view, list.blendedPieces, phase ? [phaseGroup(view, "ALL_SEEN")] : []);
  }
}

function cullMeshBatches(
  { scope, commands }: Frame,
  { list, group }: DrawnView,
  occlusion: readonly BindGroup[],
): void {
  const groups = [group, groupOf(list)];
  commands.compute(dispatchEach(scope, [
    [mark, [...groups, ...occlusion], list.blockCount],
    [count, groups, 1],
    [emit, groups, list.blockCount],
  ]));
}
