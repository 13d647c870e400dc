/** Work that is ready to be recorded: everything that it binds has been made. */

import type {
  ComputePass,
  ComputePipelineHandle,
  Encoder,
  RenderPass,
  RenderPipelineHandle,
} from "../../rhi/mod.ts";
import type { BindGroup } from "./bind_group.ts";

export type ComputeStep = (pass: ComputePass) => void;
export type DrawStep = (pass: RenderPass) => void;
export type EncoderStep = (encoder: Encoder) => void;

/** The most workgroups that every device can dispatch along one axis. */
export const MAX_WORKGROUPS = 65_535;

export function dispatch(
  pipeline: ComputePipelineHandle,
  groups: readonly BindGroup[],
  ...workgroups: Parameters<ComputePass["dispatch"]>
): ComputeStep {
  const handles = groups.map(({ handle }) => handle);
  return (pass) => {
    pass.setPipeline(pipeline);
    handles.forEach((handle, index) => pass.setBindGroup(index, handle));
    pass.dispatch(...workgroups);
  };
}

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
