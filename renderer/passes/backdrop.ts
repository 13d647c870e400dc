/** Begins a view: the background, and depth of its own. */

import type { Rgba } from "../../rhi/mod.ts";
import type { Frame } from "../frame/state.ts";
import { FAR_DEPTH } from "../frame/targets.ts";
import { backgroundOf, type ViewState } from "../frame/view.ts";
import fullScreen from "../gpu/full_screen.wgsl" with { type: "text" };
import { renderPipeline } from "../gpu/pipelines.ts";
import { drawFullScreen } from "../gpu/steps.ts";
import { VIEW } from "../shading/structs.ts";

/** Fills a view with its own background, at the far plane. */
const FILL = `
@group(0) @binding(0) var<uniform> view: View;
@fragment fn fragment_main() -> @location(0) vec4f { return view.backdrop; }
`;

function fill(writeMask?: number): ReturnType<typeof renderPipeline> {
  return renderPipeline("backdrop", VIEW.wgsl + fullScreen + FILL, (format) => ({
    colors: [{ format: format.colorFormat!, writeMask }],
    depth: { format: format.depthFormat!, write: true, compare: "always" },
  }));
}

const fillBoth = fill();
const fillDepth = fill(0);

export function backdrop(frame: Frame, view: ViewState): void {
  const { target, output } = view.settings;
  prepareOutput(frame, view);
  // The HDR target is laid over the output, so it starts with nothing.
  if (target !== output) frame.commands.clear(target, { color: [0, 0, 0, 0] });
}

/**
 * A clear covers the whole target, so a view that shares it with others draws its backdrop instead.
 */
function prepareOutput({ scope, commands }: Frame, view: ViewState): void {
  const { output: target, viewport, isFirst, background } = view.settings;
  const isWhole = viewport.width === target.width && viewport.height === target.height;
  if (isFirst) {
    const color: Rgba = isWhole && background ? [...background, 1] : backgroundOf(view.world.scene);
    commands.clear(target, { color, depth: FAR_DEPTH });
  } else if (!target.keepsDepth) commands.clear(target, { depth: FAR_DEPTH });

  const needsColor = background !== undefined && !(isFirst && isWhole);
  const needsDepth = !isFirst && target.keepsDepth;
  if (!needsColor && !needsDepth) return;
  const pipeline = (needsColor ? fillBoth : fillDepth)(scope, [view.group], target.format);
  commands.draw(target, viewport, drawFullScreen(pipeline, [view.group]));
}

/** A frame without views shows the scene's background. */
export function emptyBackdrop({ commands, targets, worlds }: Frame): void {
  commands.clear(targets.scene, { color: backgroundOf(worlds[0].scene), depth: FAR_DEPTH });
}
