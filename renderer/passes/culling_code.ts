/** What the shaders that cull have in common. */

import type { ComputePipelineHandle } from "../../rhi/mod.ts";
import type { BindGroup } from "../gpu/bind_group.ts";
import { computePipeline } from "../gpu/pipelines.ts";
import type { Scope } from "../gpu/scope.ts";
import type { ComputeStep } from "../gpu/steps.ts";
import { constants } from "../gpu/struct.ts";
import { OBJECT, VIEW } from "../shading/structs.ts";
import f64 from "../shading/wgsl/f64.wgsl" with { type: "text" };
import { BATCH } from "../world/batch_table.ts";
import { BLOCK_SIZE, ENTRY, VACANT } from "../world/batches.ts";
import boxes from "./boxes.wgsl" with { type: "text" };
import { OCCLUSION_WGSL } from "./occlusion.ts";

export const BOXES_WGSL: string = [VIEW, OBJECT, ENTRY, BATCH].map(({ wgsl }) => wgsl).join("") +
  constants({ BLOCK_SIZE, VACANT }) + f64 + boxes;

/** The hook `is_drawn_in_phase`, without occlusion culling. */
export const NO_OCCLUSION = "fn is_drawn_in_phase(index: u32, box: Box) -> bool { return true; }\n";

type PipelineFor = (scope: Scope, groups: readonly BindGroup[]) => ComputePipelineHandle;

/** An entry point that calls `is_drawn_in_phase`. It culls by occlusion if it is given a third group. */
export function occludingPipeline(label: string, code: string, entry: string): PipelineFor {
  const plain = computePipeline(label, code + NO_OCCLUSION, entry);
  const occluding = computePipeline(label, code + OCCLUSION_WGSL, entry);
  return (scope, groups) => (groups.length > 2 ? occluding : plain)(scope, groups);
}

type Dispatch = readonly [PipelineFor, groups: readonly BindGroup[], workgroups: number];

/** Dispatches in turn. Each binds only the groups that differ from those of the one before. */
export function dispatchEach(scope: Scope, dispatches: readonly Dispatch[]): ComputeStep {
  const resolved = dispatches.map(([pipelineFor, groups, workgroups]) => (
    { pipeline: pipelineFor(scope, groups), groups: groups.map(({ handle }) => handle), workgroups }
  ));
  return (pass) =>
    resolved.forEach(({ pipeline, groups, workgroups }, nth) => {
      pass.setPipeline(pipeline);
      groups.forEach((group, index) => {
        if (group !== resolved[nth - 1]?.groups[index]) pass.setBindGroup(index, group);
      });
      pass.dispatch(workgroups);
    });
}
