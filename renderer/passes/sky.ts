/** Shows the environment wherever a view's opaque objects have left the far plane bare. */

import { ATLAS_WGSL } from "../environment/atlas.ts";
import panoramaCode from "../environment/panorama.wgsl" with { type: "text" };
import type { Frame } from "../frame/state.ts";
import type { ViewState } from "../frame/view.ts";
import { changingGroup } from "../gpu/bind_group.ts";
import fullScreen from "../gpu/full_screen.wgsl" with { type: "text" };
import { renderPipeline } from "../gpu/pipelines.ts";
import { drawFullScreen } from "../gpu/steps.ts";
import { colorTargets, outputHook, TONE_MAPPING_WGSL } from "../shading/output.ts";
import { LIGHTING, VIEW } from "../shading/structs.ts";
import code from "./sky.wgsl" with { type: "text" };

const label = "sky";
const SHADER = VIEW.wgsl + LIGHTING.wgsl + ATLAS_WGSL + fullScreen + TONE_MAPPING_WGSL +
  panoramaCode +
  code;

const [toOutput, toHdr] = [false, true].map((isHdr) =>
  renderPipeline(label, outputHook(isHdr, true) + SHADER, (format) => ({
    colors: colorTargets(format),
    depth: { format: format.depthFormat!, write: false, compare: "greater-equal" },
  }))
);

const panoramaGroup = changingGroup<ViewState>(label);

export function sky({ scope, commands }: Frame, view: ViewState): void {
  const { target, viewport, isOverlaid, background } = view.settings;
  // The sky would hide the view beneath.
  if (!view.world.scene.sky || background || isOverlaid) return;
  const { environment, environmentGroup } = view.lights;
  const groups = [view.group, panoramaGroup(view, environment.panorama()), environmentGroup];
  const pipeline = (target.format.isHdr ? toHdr : toOutput)(scope, groups, target.format);
  commands.draw(target, viewport, drawFullScreen(pipeline, groups));
}
