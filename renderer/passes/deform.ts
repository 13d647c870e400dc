/** Morphs and skins the vertices of each pose that changed. Later passes only read the result. */

import type { Frame } from "../frame/state.ts";
import { BindGroup, readable, writable } from "../gpu/bind_group.ts";
import { onceFor } from "../gpu/once_for.ts";
import { computePipeline } from "../gpu/pipelines.ts";
import { constants } from "../gpu/struct.ts";
import { DEFORMER } from "../resources/deformer_data.ts";
import type { DeformedCopies } from "../world/deformed_copies.ts";
import type { World } from "../world/world.ts";
import code from "./deform.wgsl" with { type: "text" };

const WORKGROUP_SIZE = 128;
/** A dispatch is at most this wide, so a larger mesh goes on in further layers. */
const MAX_WORKGROUPS = 65535;
const LAYER_VERTICES = MAX_WORKGROUPS * WORKGROUP_SIZE;

const pipelineFor = computePipeline(
  "deform",
  DEFORMER.wgsl + constants({ WORKGROUP_SIZE, LAYER_VERTICES }) + code,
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
    const pipeline = pipelineFor(scope, [groupOf(copies)]);
    const group = groupOf(copies).handle;
    const workgroups = Math.ceil(vertexCount / WORKGROUP_SIZE);
    const layers = Math.ceil(workgroups / MAX_WORKGROUPS);
    commands.compute((pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatch(Math.min(workgroups, MAX_WORKGROUPS), changedCount, layers);
    });
  }
}
