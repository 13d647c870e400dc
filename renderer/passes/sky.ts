/** Shows the environment wherever a view's opaque objects have left the far plane bare. */

import { ATLAS_WGSL } from "../environment/atlas.ts";
import panoramaCode from "../environment/panorama.wgsl" with { type: "text" };
import type { Prefiltered } from "../environment/prefilter.ts";
import type { Frame } from "../frame/state.ts";
import type { ViewState } from "../frame/view.ts";
import { BindGroup, uniform } from "../gpu/bind_group.ts";
import fullScreen from "../gpu/full_screen.wgsl" with { type: "text" };
import { onceFor } from "../gpu/once_for.ts";
import { renderPipeline } from "../gpu/pipelines.ts";
import { LIGHTING, VIEW } from "../shading/structs.ts";
import toneMapping from "../shading/wgsl/tone_mapping.wgsl" with { type: "text" };
import code from "./sky.wgsl" with { type: "text" };

const label = "sky";

const pipelineFor = renderPipeline(
  label,
  VIEW.wgsl + LIGHTING.wgsl + ATLAS_WGSL + fullScreen + toneMapping + panoramaCode + code,
  (format) => ({
    colors: [{ format: format.colorFormat! }],
    depth: { format: format.depthFormat!, write: false, compare: "greater-equal" },
  }),
);

const groupsOf = onceFor(({ scope, group, lights }: ViewState) =>
  onceFor(({ panorama, atlas }: Prefiltered) => [
    group,
    new BindGroup(scope, label, ["fragment"], () => panorama),
    new BindGroup(scope, label, ["fragment"], () => [
      uniform(lights.uniforms.range),
      undefined,
      undefined,
      ...atlas,
    ]),
  ])
);

export function sky({ scope, commands }: Frame, view: ViewState): void {
  const { target, viewport, isOverlaid, background } = view.settings;
  // The sky would hide the view beneath.
  if (!view.world.scene.sky || background || isOverlaid) return;
  const groups = groupsOf(view)(view.lights.environment);
  const pipeline = pipelineFor(scope, groups, target.format);
  const handles = groups.map(({ handle }) => handle);
  commands.draw(target, viewport, (pass) => {
    pass.setPipeline(pipeline);
    handles.forEach((handle, index) => pass.setBindGroup(index, handle));
    pass.draw(3);
  });
}
