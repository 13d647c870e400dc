import type { RenderPipelineHandle } from "../../rhi/mod.ts";
import type { BindGroup } from "./bind_group.ts";
import type { DrawStep } from "./steps.ts";

/** Draws the triangle of full_screen.wgsl. */
export function drawFullScreen(
  pipeline: RenderPipelineHandle,
  groups: readonly BindGroup[],
): DrawStep {
  const handles = groups.map(({ handle }) => handle);
  return (pass) => {
    pass.setPipeline(pipeline);
    handles.forEach((handle, index) => pass.setBindGroup(index, handle));
    pass.draw(3);
  };
}
