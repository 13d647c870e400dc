/** Occlusion culling: the depth pyramid of a view, and what culling needs to test against it. */

import type { DrawnView } from "../frame/drawn_view.ts";
import type { Frame } from "../frame/state.ts";
import { BindGroup, readable, texture, uniform, writable } from "../gpu/bind_group.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import { onceFor } from "../gpu/once_for.ts";
import { computePipeline } from "../gpu/pipelines.ts";
import { constants, struct } from "../gpu/struct.ts";
import { UniformBuffer } from "../gpu/uniform_buffer.ts";
import { VIEW } from "../shading/structs.ts";
import { BLOCK_SIZE } from "../world/batches.ts";
import type { DrawList } from "../world/draw_list.ts";
import occlusionCode from "./occlusion.wgsl" with { type: "text" };
import pyramidCode from "./pyramid.wgsl" with { type: "text" };
import levelsCode from "./pyramid_levels.wgsl" with { type: "text" };

/** Which entries a round of culling lets through. */
export const PHASES = { SEEN_BEFORE: 0, NEWLY_SEEN: 1, ALL_SEEN: 2 } as const;
export type Phase = keyof typeof PHASES;

const PHASE = struct("Phase", { number: "u32" });
/** The edge of the pyramid's finest cells. */
const CELL_PIXELS = 8;
/** Enough for four cells of the last to span 32,768 pixels. */
const PYRAMID_LEVELS = 12;
const CELLS_PER_WORKGROUP = 8;

const LEVELS_WGSL = constants({ CELL_PIXELS }) + levelsCode;

/** The hook `is_due`, with the bindings of {@link phaseGroup} as group 2. */
export const OCCLUSION_WGSL: string = PHASE.wgsl + constants(PHASES) + LEVELS_WGSL + occlusionCode;

function pyramidStages(samples: 1 | 4): ReturnType<typeof computePipeline>[] {
  const depthTexture = samples > 1 ? "texture_depth_multisampled_2d" : "texture_depth_2d";
  const code = `alias DepthTexture = ${depthTexture};\n` + VIEW.wgsl + LEVELS_WGSL +
    constants({ SAMPLES: samples, BLOCK_SIZE, PYRAMID_LEVELS, CELLS_PER_WORKGROUP }) + pyramidCode;
  return ["finest", "coarser"].map((entry) => computePipeline("depth pyramid", code, entry));
}

const STAGES = { 1: pyramidStages(1), 4: pyramidStages(4) };

class Occlusion {
  readonly pyramid: GrowingBuffer;
  /** For each entry, whether it was visible when it was last in the frustum. */
  readonly wasSeen: GrowingBuffer;
  readonly phaseGroups: readonly BindGroup[];
  #depth:
    | { readonly target: DrawnView["settings"]["target"]; readonly group: BindGroup }
    | undefined;

  constructor(private readonly list: DrawList) {
    const { scope } = list;
    const numbers = Object.values(PHASES);
    const phases = new UniformBuffer(scope, "occlusion phases", numbers.map(() => PHASE));
    for (const number of numbers) phases.parts[number].integers[PHASE.at.number] = number;
    phases.upload();
    this.pyramid = new GrowingBuffer(scope, "depth pyramid", ["storage"]);
    this.wasSeen = new GrowingBuffer(scope, "objects seen", ["storage"]);
    this.phaseGroups = phases.parts.map(({ range }) =>
      new BindGroup(scope, "occlusion", ["compute"], () => [
        uniform(range),
        readable(this.pyramid.whole),
        writable(this.wasSeen.whole),
      ])
    );
  }

  depthGroup({ settings: { target } }: DrawnView): BindGroup {
    if (this.#depth?.target.depth === target.depth) return this.#depth!.group;
    this.#depth?.group.release();
    const how = { sampleType: "depth", multisampled: target.format.samples > 1 } as const;
    const group = new BindGroup(this.list.scope, "depth pyramid", ["compute"], () => [
      texture(target.depth!, how),
      writable(this.pyramid.whole),
    ]);
    this.#depth = { target, group };
    return group;
  }
}

const occlusionOf = onceFor((list: DrawList) => new Occlusion(list));

function cellsAcross(pixels: number, level: number): number {
  return Math.ceil(pixels / (CELL_PIXELS << level));
}

export function phaseGroup({ list, settings: { viewport } }: DrawnView, phase: Phase): BindGroup {
  const occlusion = occlusionOf(list);
  let cells = 0;
  for (let level = 0; level < PYRAMID_LEVELS; level++) {
    cells += cellsAcross(viewport.width, level) * cellsAcross(viewport.height, level);
  }
  occlusion.pyramid.reserve(4 * cells);
  occlusion.wasSeen.reserve(4 * list.world.batches.entryCount);
  return occlusion.phaseGroups[PHASES[phase]];
}

/** Builds the pyramid from what the view has drawn so far. */
export function depthPyramid({ scope, commands }: Frame, view: DrawnView): void {
  const { target, viewport } = view.settings;
  const groups = [view.group, occlusionOf(view.list).depthGroup(view)];
  const [finest, coarser] = STAGES[target.format.samples].map((stage) => stage(scope, groups));
  const handles = groups.map(({ handle }) => handle);
  const workgroups = (pixels: number): number =>
    Math.ceil(cellsAcross(pixels, 0) / CELLS_PER_WORKGROUP);
  commands.compute((pass) => {
    pass.setPipeline(finest);
    handles.forEach((handle, index) => pass.setBindGroup(index, handle));
    pass.dispatch(workgroups(viewport.width), workgroups(viewport.height));
    pass.setPipeline(coarser);
    pass.dispatch(1);
  });
}
