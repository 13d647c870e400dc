/** Occlusion culling: the depth pyramid of a view, and what culling needs to test against it. */

import type { Rectangle, TextureViewHandle } from "../../rhi/mod.ts";
import type { DrawnView } from "../frame/drawn_view.ts";
import type { Frame } from "../frame/state.ts";
import type { Target } from "../frame/targets.ts";
import { BindGroup, readable, texture, uniform, writable } from "../gpu/bind_group.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import { onceFor } from "../gpu/once_for.ts";
import { computePipeline } from "../gpu/pipelines.ts";
import { constants, struct } from "../gpu/struct.ts";
import { UniformBuffer } from "../gpu/uniform_buffer.ts";
import { BLOCK_SIZE } from "../world/batches.ts";
import type { DrawList } from "../world/draw_list.ts";
import occlusionCode from "./occlusion.wgsl" with { type: "text" };
import pyramidCode from "./pyramid.wgsl" with { type: "text" };
import levelsCode from "./pyramid_levels.wgsl" with { type: "text" };

/** Which entries a round of culling lets through. */
const PHASES = { SEEN_BEFORE: 0, NEWLY_SEEN: 1, ALL_SEEN: 2 } as const;
export type Phase = keyof typeof PHASES;

const PHASE = struct("Phase", { number: "u32" });
/** The pixels of a depth target that a view covers. */
const AREA = struct("Area", { origin: "vec2u", size: "vec2u" });
/** The edge of the pyramid's finest cells. */
const CELL_PIXELS = 8;
/** Enough for four cells of the last to span 32,768 pixels. */
const PYRAMID_LEVELS = 12;
const CELLS_PER_WORKGROUP = 8;

const LEVELS_WGSL = AREA.wgsl + constants({ CELL_PIXELS }) + levelsCode;

/** The hook `is_drawn_in_phase`, with the bindings of {@link phaseGroup} as group 2. */
export const OCCLUSION_WGSL: string = PHASE.wgsl + constants(PHASES) + LEVELS_WGSL + occlusionCode;

function pyramidStages(samples: 1 | 4): ReturnType<typeof computePipeline>[] {
  const depthTexture = samples > 1 ? "texture_depth_multisampled_2d" : "texture_depth_2d";
  const code = `alias DepthTexture = ${depthTexture};\n` + LEVELS_WGSL +
    constants({ SAMPLES: samples, BLOCK_SIZE, PYRAMID_LEVELS, CELLS_PER_WORKGROUP }) + pyramidCode;
  return ["finest", "coarser"].map((entry) => computePipeline("depth pyramid", code, entry));
}

const STAGES = { 1: pyramidStages(1), 4: pyramidStages(4) };

/** What is kept for one depth target of a view. */
class Occlusion {
  readonly #uniforms: UniformBuffer;
  readonly #pyramid: GrowingBuffer;
  /** For each entry, whether it was visible when it was last in the frustum. */
  readonly #wasSeen: GrowingBuffer;
  readonly phaseGroups: readonly BindGroup[];
  #depth: { readonly view: TextureViewHandle; readonly group: BindGroup } | undefined;

  constructor(private readonly list: DrawList) {
    const { scope } = list;
    const numbers = Object.values(PHASES);
    this.#uniforms = new UniformBuffer(scope, "occlusion", [AREA, ...numbers.map(() => PHASE)]);
    const [area, ...phases] = this.#uniforms.parts;
    for (const number of numbers) phases[number].integers[PHASE.at.number] = number;
    this.#pyramid = new GrowingBuffer(scope, "depth pyramid", ["storage"]);
    this.#wasSeen = new GrowingBuffer(scope, "objects seen", ["storage"]);
    this.phaseGroups = phases.map(({ range }) =>
      new BindGroup(scope, "occlusion", ["compute"], () => [
        uniform(range),
        readable(this.#pyramid.whole),
        writable(this.#wasSeen.whole),
        uniform(area.range),
      ])
    );
  }

  fit({ x, y, width, height }: Rectangle): void {
    let cells = 0;
    for (let level = 0; level < PYRAMID_LEVELS; level++) {
      cells += cellsAcross(width, level) * cellsAcross(height, level);
    }
    this.#pyramid.reserve(4 * cells);
    this.#wasSeen.reserve(4 * this.list.world.batches.entryCount);
    const [area] = this.#uniforms.parts;
    area.integers.set([x, y], AREA.at.origin);
    area.integers.set([width, height], AREA.at.size);
    this.#uniforms.upload();
  }

  depthGroup({ depth, format }: Target): BindGroup {
    if (this.#depth && this.#depth.view === depth) return this.#depth.group;
    this.#depth?.group.release();
    const group = new BindGroup(this.list.scope, "depth pyramid", ["compute"], () => [
      uniform(this.#uniforms.parts[0].range),
      texture(depth!, { sampleType: "depth", multisampled: format.samples > 1 }),
      writable(this.#pyramid.whole),
    ]);
    this.#depth = { view: depth!, group };
    return group;
  }
}

const forPicture = onceFor((list: DrawList) => new Occlusion(list));
const forPrepass = onceFor((list: DrawList) => new Occlusion(list));

/** A pre-pass has fewer pixels than the picture, so neither can say what the other hides. */
function occlusionOf({ list, settings }: DrawnView): Occlusion {
  return (settings.target.format.isPrepass ? forPrepass : forPicture)(list);
}

function cellsAcross(pixels: number, level: number): number {
  return Math.ceil(pixels / (CELL_PIXELS << level));
}

export function phaseGroup(view: DrawnView, phase: Phase): BindGroup {
  const occlusion = occlusionOf(view);
  occlusion.fit(view.settings.viewport);
  return occlusion.phaseGroups[PHASES[phase]];
}

/** Builds the pyramid from what the view has drawn so far. */
export function depthPyramid({ scope, commands }: Frame, view: DrawnView): void {
  const { target, viewport } = view.settings;
  const group = occlusionOf(view).depthGroup(target);
  const [finest, coarser] = STAGES[target.format.samples].map((stage) => stage(scope, [group]));
  const { handle } = group;
  const workgroups = (pixels: number): number =>
    Math.ceil(cellsAcross(pixels, 0) / CELLS_PER_WORKGROUP);
  commands.compute((pass) => {
    pass.setPipeline(finest);
    pass.setBindGroup(0, handle);
    pass.dispatch(workgroups(viewport.width), workgroups(viewport.height));
    pass.setPipeline(coarser);
    pass.dispatch(1);
  });
}
