/** Samples the clips of a crowd's deferred poses, and writes their joints for the deform pass. */

import type { Frame } from "../frame/state.ts";
import { BindGroup, readable, writable } from "../gpu/bind_group.ts";
import { onceFor } from "../gpu/once_for.ts";
import { computePipeline } from "../gpu/pipelines.ts";
import { dispatch } from "../gpu/steps.ts";
import { constants } from "../gpu/struct.ts";
import { DEFORMER_LAYOUT } from "../resources/deformer_data.ts";
import { RIG_LAYOUT } from "../resources/rig_data.ts";
import type { DeformedCopies } from "../world/deformed_copies.ts";
import { POSE_JOB, REQUEST_LAYOUT } from "../world/pose_requests.ts";
import type { World } from "../world/world.ts";
import code from "./pose.wgsl" with { type: "text" };

const WORKGROUP_SIZE = 32;

const pipelineFor = computePipeline(
  "pose",
  POSE_JOB.wgsl +
    constants({ WORKGROUP_SIZE, ...DEFORMER_LAYOUT, ...RIG_LAYOUT, ...REQUEST_LAYOUT }) + code,
);

const groupOf = onceFor(({ scope, requests, poses }: DeformedCopies) =>
  new BindGroup(scope, "pose", ["compute"], () => [
    readable(requests!.rig.buffer.whole),
    readable(requests!.buffer.whole),
    writable(poses.whole),
  ])
);

export function pose({ scope, commands }: Frame, world: World): void {
  if (!world.outdated) return;
  for (const copies of world.deformed.all) {
    if (!copies.requests?.count) continue;
    const { skin, count } = copies.requests;
    const groups = [groupOf(copies)];
    const across = Math.ceil(skin.joints.length / WORKGROUP_SIZE);
    commands.compute(dispatch(pipelineFor(scope, groups), groups, across, count));
  }
}
