/** Draws the overlays' quads over the finished picture. Neighbours with one atlas share a call. */

import type { BindGroupHandle } from "../../rhi/mod.ts";
import type { Texture } from "../../scene/mod.ts";
import type { Frame } from "../frame/state.ts";
import { BindGroup, sampler, texture } from "../gpu/bind_group.ts";
import { onceFor } from "../gpu/once_for.ts";
import { OVER, renderPipeline } from "../gpu/pipelines.ts";
import { instanceInput } from "../gpu/struct.ts";
import type { Resources } from "../resources/resources.ts";
import { block } from "../shading/text.ts";
import code from "./overlay.wgsl" with { type: "text" };
import { OverlayQuads, QUAD } from "./overlay_quads.ts";

const QUAD_INPUT = instanceInput(QUAD, 0);

const pipelineFor = renderPipeline(
  "overlay",
  block("struct Quad", QUAD_INPUT.members) + code,
  ({ colorFormat, depthFormat }) => ({
    vertexBuffers: [QUAD_INPUT.layout],
    topology: "triangle-strip",
    cull: "none",
    colors: [{ format: colorFormat!, blend: OVER }],
    depth: depthFormat && { format: depthFormat, write: false, compare: "always" },
  }),
);

const quadsOf = onceFor(({ scope }: Resources) => new OverlayQuads(scope));
const groupsOf = onceFor((_resources: Resources) => new Map<Texture, BindGroup>());

interface Run {
  readonly group: BindGroupHandle;
  readonly first: number;
  count: number;
}

export function overlay({ overlays, targets, resources, scope, commands }: Frame): void {
  const shown = overlays.filter(({ quads }) => quads.length > 0);
  if (shown.length === 0) return;
  const target = targets.last;
  const quads = quadsOf(resources);
  const groups = bindAtlases(resources, new Set(shown.map(({ atlas }) => atlas)));

  const runs: Run[] = [];
  quads.update(shown, target).forEach(({ start, end }, index) => {
    const group = groups.get(shown[index].atlas)!.handle;
    const last = runs.at(-1);
    if (last?.group === group && last.first + last.count === start) last.count += end - start;
    else runs.push({ group, first: start, count: end - start });
  });
  const pipeline = pipelineFor(scope, [groups.get(shown[0].atlas)!], target.format);
  commands.draw(target, undefined, (pass) => {
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, quads.buffer.handle);
    runs.forEach(({ group, first, count }, index) => {
      if (group !== runs[index - 1]?.group) pass.setBindGroup(0, group);
      pass.draw(4, count, 0, first);
    });
  });
}

/** A group for each of these atlases, and for no other. */
function bindAtlases(resources: Resources, atlases: ReadonlySet<Texture>): Map<Texture, BindGroup> {
  const { scope, textures } = resources;
  const groups = groupsOf(resources);
  for (const [atlas, group] of groups) {
    if (atlases.has(atlas)) continue;
    group.release();
    groups.delete(atlas);
  }
  for (const atlas of atlases) {
    if (groups.has(atlas)) continue;
    const group = new BindGroup(scope, "overlay", ["fragment"], () => [
      texture(textures.copyOf(atlas).view),
      sampler(textures.sampler(atlas)),
    ]);
    groups.set(atlas, group);
  }
  return groups;
}
