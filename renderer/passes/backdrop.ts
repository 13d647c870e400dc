/** Begins a view: the background, and depth of its own. */

import type { Rgba } from "../../rhi/mod.ts";
import type { SceneContents } from "../../scene/snapshot.ts";
import { scale } from "../../scene/vector.ts";
import type { Frame } from "../frame/state.ts";
import type { ViewState } from "../frame/view.ts";
import fullScreen from "../gpu/full_screen.wgsl" with { type: "text" };
import { renderPipeline } from "../gpu/pipelines.ts";
import { VIEW } from "../shading/structs.ts";
import code from "./backdrop.wgsl" with { type: "text" };

const FAR = 0;

function fill(writeMask?: number): ReturnType<typeof renderPipeline> {
  return renderPipeline("backdrop", VIEW.wgsl + fullScreen + code, (format) => ({
    colors: [{ format: format.colorFormat!, writeMask }],
    depth: { format: format.depthFormat!, write: true, compare: "always" },
  }));
}

const fillBoth = fill();
const fillDepth = fill(0);

/** A clear covers the whole target, so a view that must spare the others draws its backdrop. */
export function backdrop({ scope, commands }: Frame, view: ViewState): void {
  const { target, viewport, isFirst, background } = view.settings;
  const isWhole = viewport.width === target.width && viewport.height === target.height;
  if (isFirst) {
    const color: Rgba = isWhole && background ? [...background, 1] : backgroundOf(view.world.scene);
    commands.clear(target, { color, depth: FAR });
  } else if (!target.keepsDepth) commands.clear(target, { depth: FAR });

  const needsColor = background !== undefined && !(isFirst && isWhole);
  const needsDepth = !isFirst && target.keepsDepth;
  if (!needsColor && !needsDepth) return;
  const pipeline = (needsColor ? fillBoth : fillDepth)(scope, [view.group], target.format);
  const group = view.group.handle;
  commands.draw(target, viewport, (pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.draw(3);
  });
}

/** A frame without views shows the scene's background. */
export function emptyBackdrop({ commands, targets, worlds }: Frame): void {
  commands.clear(targets.scene, { color: backgroundOf(worlds[0].scene), depth: FAR });
}

/** Multiplied by its alpha, as all colours in a target are. */
function backgroundOf({ background, backgroundAlpha }: SceneContents): Rgba {
  return [...scale(background, backgroundAlpha), backgroundAlpha];
}
