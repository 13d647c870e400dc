/** Morphs and skins the vertices of each pose that changed. Later passes only read the result. */

import type { Frame } from "../frame/state.ts";
import { BindGroup, readable, writable } from "../gpu/bind_group.ts";
import { onceFor } from "../gpu/once_for.ts";
import { computePipeline } from "../gpu/pipelines.ts";
import { dispatch, MAX_WORKGROUPS } from "../gpu/steps.ts";
import { constants } from "../gpu/struct.ts";
import { DEFORMER, DEFORMER_LAYOUT } from "../resources/deformer_data.ts";
import type { DeformedCopies } from "../world/deformed_copies.ts";
import type { World } from "../world/world.ts";
import code from "./deform.wgsl" with { type: "text" };

const WORKGROUP_SIZE = 128;
/** A mesh with more vertices than this goes on along the dispatch's third axis. */
const VERTICES_ACROSS = MAX_WORKGROUPS * WORKGROUP_SIZE;

const pipelineFor = computePipeline(
  "deform",
  DEFORMER.wgsl + constants({ WORKGROUP_SIZE, VERTICES_ACROSS, ...DEFORMER_LAYOUT }) + code,
);

const groupOf = onceFor(({ scope, deformer, poses, vertices }: DeformedCopies) =>
  new BindGroup(scope, "deform", ["compute"], () => [
    readable(deformer.whole),
    readable(poses.whole),
    writable(vertices.whole),
  ])
);

export function deform({ scope, commands }: Frame, world: World): void {
  if (!world.outdated) return;
  for (const copies of world.deformed.all) {
    const { vertexCount, changedCount } = copies;
    if (changedCount === 0) continue;
    const groups = [groupOf(copies)];
    const across = Math.min(Math.ceil(vertexCount / WORKGROUP_SIZE), MAX_WORKGROUPS);
    const deep = Math.ceil(vertexCount / VERTICES_ACROSS);
    commands.compute(dispatch(pipelineFor(scope, groups), groups, across, changedCount, deep));
  }
}
