import type {
  Encoder,
  PassTimestamps,
  Rectangle,
  RenderPass,
  Rgba,
  TimestampsHandle,
} from "../../rhi/mod.ts";
import type { ComputeStep, DrawStep, EncoderStep } from "../gpu/steps.ts";
import type { Target } from "./targets.ts";

/** What a render pass fills its attachments with first. What is left out is kept. */
interface Clear {
  readonly color?: Rgba;
  readonly depth?: number;
}

interface ComputeWork {
  readonly kind: "compute";
  readonly steps: ComputeStep[];
}

interface RenderWork {
  readonly kind: "render";
  readonly target: Target;
  readonly clear: Clear;
  readonly steps: DrawStep[];
  viewport: Rectangle | undefined;
}

interface EncoderWork {
  readonly kind: "encoder";
  readonly step: EncoderStep;
}

type Work = ComputeWork | RenderWork | EncoderWork;

/**
 * A frame's work, in order. Neighbouring steps share a GPU pass, and an attachment is stored or
 * resolved only where later work needs it, so a pass of the renderer need not know its neighbours.
 */
export class Commands {
  readonly #work: Work[] = [];

  compute(step: ComputeStep): void {
    const last = this.#work.at(-1);
    if (last?.kind === "compute") last.steps.push(step);
    else this.#work.push({ kind: "compute", steps: [step] });
  }

  /** Begins a render pass. */
  clear(target: Target, clear: Clear): void {
    this.#begin(target, clear);
  }

  /** Draws in a part of the target, or by default in all of it. */
  draw(target: Target, viewport: Rectangle | undefined, step: DrawStep): void {
    const last = this.#work.at(-1);
    const work = last?.kind === "render" && last.target === target ? last : this.#begin(target, {});
    const whole = { x: 0, y: 0, width: target.width, height: target.height };
    const area = viewport ?? whole;
    if (!isSameArea(area, work.viewport ?? whole)) work.steps.push((pass) => confine(pass, area));
    work.viewport = area;
    work.steps.push(step);
  }

  /** Gives a step the encoder. If it may draw to a target's attachments, name that target. */
  encode(step: EncoderStep, target?: Target): void {
    this.#work.push({ kind: "encoder", step });
    // This pass makes the one before store its attachments, and may itself be the one to resolve.
    if (target) this.#begin(target, {});
  }

  /** Records everything. The timestamps get the start at index 0, and the end at 1. */
  record(encoder: Encoder, set: TimestampsHandle | undefined): void {
    const all = this.#work;
    if (set !== undefined) {
      // Only a pass can take a timestamp.
      if (all[0].kind === "encoder") all.unshift({ kind: "compute", steps: [] });
      if (all.at(-1)!.kind === "encoder") all.push({ kind: "compute", steps: [] });
    }
    all.forEach((work, index) => {
      const begin = index === 0 ? 0 : undefined;
      const end = index === all.length - 1 ? 1 : undefined;
      const isTimed = set !== undefined && (begin ?? end) !== undefined;
      const timestamps = isTimed ? { set, begin, end } : undefined;
      if (work.kind === "encoder") work.step(encoder);
      else if (work.kind === "compute") recordCompute(encoder, work, timestamps);
      else recordRender(encoder, work, this.#nextOn(work.target, index), timestamps);
    });
  }

  #begin(target: Target, clear: Clear): RenderWork {
    const work: RenderWork = { kind: "render", target, clear, steps: [], viewport: undefined };
    this.#work.push(work);
    return work;
  }

  #nextOn(target: Target, after: number): RenderWork | undefined {
    return this.#work.find((work, index): work is RenderWork =>
      index > after && work.kind === "render" && work.target === target
    );
  }
}

export function confine(pass: RenderPass, area: Rectangle): void {
  pass.setViewport(area);
  pass.setScissor(area);
}

function isSameArea(a: Rectangle, b: Rectangle): boolean {
  return a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;
}

function recordCompute(encoder: Encoder, work: ComputeWork, timestamps?: PassTimestamps): void {
  encoder.computePass({ label: "prepare", timestamps }, (pass) => {
    for (const step of work.steps) step(pass);
  });
}

function recordRender(
  encoder: Encoder,
  { target, clear, steps }: RenderWork,
  next: RenderWork | undefined,
  timestamps?: PassTimestamps,
): void {
  const resolve = next ? undefined : target.resolve;
  const storesDepth = next ? next.clear.depth === undefined : target.keepsDepth ?? false;
  encoder.renderPass({
    label: "draw",
    colors: [target.color, target.light].filter((view) => view !== undefined).map((view) => (
      { view, resolve, clear: clear.color, store: resolve === undefined }
    )),
    depth: target.depth === undefined
      ? undefined
      : { view: target.depth, clear: clear.depth, store: storesDepth },
    timestamps,
  }, (pass) => {
    for (const step of steps) step(pass);
  });
}
