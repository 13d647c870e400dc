/** What the passes that read the HDR target share. */

import type { RenderPipelineHandle } from "../../rhi/mod.ts";
import type { ViewState } from "../frame/view.ts";
import { type BindGroup, texture } from "../gpu/bind_group.ts";
import { changingGroup } from "../gpu/changing_group.ts";
import fullScreen from "../gpu/full_screen.wgsl" with { type: "text" };
import { renderPipeline, type TargetFormat } from "../gpu/pipelines.ts";
import { VIEW } from "../shading/structs.ts";
import code from "./hdr_source.wgsl" with { type: "text" };

const PICTURE_TYPES = { 1: "texture_2d", 4: "texture_multisampled_2d" } as const;

const sourceGroup = changingGroup<ViewState>("HDR target");

interface Reader {
  readonly pipeline: RenderPipelineHandle;
  readonly groups: readonly BindGroup[];
}

/** A full-screen shader with the view in group 0, the HDR target in group 1, and then `more`. */
export function hdrReader(
  label: string,
  body: string,
  stateFor: Parameters<typeof renderPipeline>[2],
): (view: ViewState, format: TargetFormat, more?: readonly BindGroup[]) => Reader {
  const compile = (samples: 1 | 4): ReturnType<typeof renderPipeline> => {
    const head = `alias Picture = ${PICTURE_TYPES[samples]}<f32>;\nconst SAMPLES = ${samples}u;\n`;
    return renderPipeline(label, head + VIEW.wgsl + fullScreen + code + body, stateFor);
  };
  const pipelines = { 1: compile(1), 4: compile(4) };
  return (view, format, more = []) => {
    const { target: { format: { samples } }, textures: { paint, light } } = view.settings;
    const how = { sampleType: "unfilterable-float", multisampled: samples > 1 } as const;
    const source = sourceGroup(view, [texture(paint!.view, how), texture(light!.view, how)]);
    const groups = [view.group, source, ...more];
    return { groups, pipeline: pipelines[samples](view.scope, groups, format) };
  };
}
