/** Lists the lights that reach each cell of a view's grid. */

import type { Frame } from "../frame/state.ts";
import type { ViewState } from "../frame/view.ts";
import { BindGroup, readable, uniform, writable } from "../gpu/bind_group.ts";
import { onceFor } from "../gpu/once_for.ts";
import { computePipeline } from "../gpu/pipelines.ts";
import { dispatch } from "../gpu/steps.ts";
import { constants } from "../gpu/struct.ts";
import { GRID, LIGHTS_WGSL, VIEW } from "../shading/structs.ts";
import code from "./cluster.wgsl" with { type: "text" };

const WORKGROUP_WIDTH = 32;
const WORKGROUP_HEIGHT = 2;

const pipelineFor = computePipeline(
  "cluster lights",
  VIEW.wgsl + LIGHTS_WGSL + constants({ WORKGROUP_WIDTH, WORKGROUP_HEIGHT }) + code,
);

const groupOf = onceFor(({ scope, lights }: ViewState) =>
  new BindGroup(scope, "cluster lights", ["compute"], () => [
    uniform(lights.uniforms.range),
    readable(lights.list.buffer.whole),
    writable(lights.clusters.whole),
  ])
);

export function cluster({ scope, commands }: Frame, view: ViewState): void {
  if (!view.lights.list.hasRanged) return;
  const groups = [view.group, groupOf(view)];
  const [across, down, deep] = GRID;
  const workgroups = [across / WORKGROUP_WIDTH, down / WORKGROUP_HEIGHT, deep] as const;
  commands.compute(dispatch(pipelineFor(scope, groups), groups, ...workgroups));
}
