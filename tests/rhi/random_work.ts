/** Random passes, bundles, copies and writes, mostly valid. */

import type { ComputePass, DrawRecorder, Encoder, RenderPass } from "../../rhi/mod.ts";
import type { Entry, Model } from "./model.ts";
import {
  bufferWith,
  type LayoutNote,
  type PipelineNote,
  region,
  targets,
  type TargetsNote,
  type TextureNote,
  words,
} from "./random_resources.ts";

const sameTargets = (a: TargetsNote, b: TargetsNote) =>
  a.color === b.color && a.depth === b.depth && a.samples === b.samples;

/** Makes one of the calls. */
function attemptOne(model: Model, calls: Record<string, () => void>) {
  const name = model.dice.pick(...Object.keys(calls));
  return model.attempt(name, calls[name]) ?? [];
}

function bindGroups(model: Model, pass: DrawRecorder | ComputePass, layouts: LayoutNote[]) {
  const { dice } = model;
  return layouts.flatMap((layout, index) =>
    model.attempt("setBindGroup", () => {
      const { handle, note } = model.choose("bindGroup", (note: LayoutNote) => note === layout);
      const offsets = note.filter((entry) => entry.dynamicOffset).map(() => dice.number(0, 0, 256));
      pass.setBindGroup(
        dice.number(index),
        handle,
        offsets.length > 0 || dice.chance(50) ? offsets : undefined,
      );
    }) ?? []
  );
}

/** Sets a pipeline and what it needs, in any order, then draws. Returns the entries that it used. */
function drawSomething(model: Model, pass: DrawRecorder, wanted: TargetsNote): Entry[] {
  const { dice } = model;
  const pipeline = model.choose(
    "renderPipeline",
    (note: PipelineNote) => sameTargets(note, wanted),
  );
  const setups = [
    () => model.attempt("setPipeline", () => pass.setPipeline(model.use(pipeline).handle)),
    () => bindGroups(model, pass, pipeline.note.layouts),
    () =>
      model.attempt(
        "setIndexBuffer",
        () =>
          pass.setIndexBuffer(
            bufferWith(model, "index").handle,
            dice.pick("uint16", "uint32"),
            dice.number(0, 0, 2, 4),
          ),
      ),
    ...Array.from(
      { length: pipeline.note.slots },
      (_, slot) => () =>
        model.attempt("setVertexBuffer", () => {
          pass.setVertexBuffer(
            dice.number(slot),
            bufferWith(model, "vertex").handle,
            dice.number(0, 4),
            dice.maybe(30, () => dice.number(16, 48, 64)),
          );
        }),
    ),
  ];
  const used: Entry[] = [];
  while (setups.length > 0) {
    const [setup] = setups.splice(dice.below(setups.length), 1);
    if (dice.chance(92)) used.push(...setup() ?? []);
  }
  const first = () => dice.number(0, 0, 1);
  const draws = {
    draw: () => pass.draw(dice.number(0, 3, 4), dice.number(1, 2), first(), first()),
    drawIndexed: () =>
      pass.drawIndexed(dice.number(0, 3, 4), dice.number(1, 2), first(), first(), first()),
    drawIndirect: () => pass.drawIndirect(bufferWith(model, "indirect").handle, dice.number(0, 48)),
    drawIndexedIndirect: () =>
      pass.drawIndexedIndirect(bufferWith(model, "indirect").handle, dice.number(0, 44)),
  };
  return [...used, ...dice.list(3, () => attemptOne(model, draws)).flat()];
}

export function createBundle(model: Model) {
  const { dice, device } = model;
  model.create("bundle", (label) => {
    const note: TargetsNote = dice.chance(70) ? { color: "rgba8unorm", samples: 1 } : targets(dice);
    const used: Entry[] = [];
    // The bundle holds what its accepted calls used, not all that was considered.
    const handle = device.createBundle({
      label,
      colors: note.color ? [note.color] : [],
      depth: note.depth,
      samples: note.samples,
    }, (draws) => {
      model.aside(() => dice.list(3, () => used.push(...drawSomething(model, draws, note))));
    });
    used.forEach((entry) => model.use(entry));
    return [handle, note];
  });
}

function fillRenderPass(model: Model, pass: RenderPass, wanted: TargetsNote) {
  const { dice } = model;
  const rectangle = () => ({
    x: dice.number(0, 4),
    y: dice.number(0),
    width: dice.number(4, 8),
    height: dice.number(2, 8),
  });
  dice.list(5, () =>
    dice.chance(55) ? drawSomething(model, pass, wanted) : attemptOne(model, {
      setViewport: () => pass.setViewport(rectangle()),
      setScissor: () => pass.setScissor(rectangle()),
      setStencilReference: () => pass.setStencilReference(dice.number(1, 256)),
      setBlendConstant: () =>
        pass.setBlendConstant([dice.number(1), dice.number(1), dice.number(0), dice.number(1)]),
      drawBundle: () =>
        pass.drawBundle(
          model.choose("bundle", (note: TargetsNote) => sameTargets(note, wanted)).handle,
        ),
    }));
}

/** `onOpaque` is told when texels that only a GPU can produce may have reached a buffer. */
function encodeSomething(model: Model, encoder: Encoder, onOpaque: () => void) {
  const { dice } = model;
  const timestamps = () =>
    dice.maybe(
      15,
      () => ({
        set: model.choose("timestamps").handle,
        begin: dice.maybe(80, () => dice.number(0)),
        end: dice.maybe(80, () => dice.number(1, 3)),
      }),
    );
  const texture = (usage: "copy-src" | "copy-dst") =>
    model.choose("texture", (note: TextureNote) => note.usage.includes(usage));
  const attachment = (format: string, samples: number) =>
    model.choose(
      "textureView",
      (note: TextureNote) =>
        note.format === format && note.samples === samples && note.usage.includes("attachment"),
    ).handle;
  const renderPass = () => {
    const { color, depth, samples } = dice.chance(70)
      ? model.aside(() => model.choose<"renderPipeline", TargetsNote>("renderPipeline").note)
      : targets(dice);
    const colors = !color ? [] : [{
      view: attachment(color, samples),
      resolve: dice.maybe(samples === 4 ? 70 : 3, () => attachment(color, 1)),
      clear: dice.maybe(60, () => [dice.number(0, 1), 0, 0, 1] as const),
      store: dice.chance(80),
    }];
    const depthView = depth && {
      view: attachment(depth, samples),
      clear: dice.maybe(60, () => dice.number(0, 1)),
      stencilClear: dice.maybe(25, () => dice.number(7)),
      store: dice.chance(70),
      stencilStore: dice.chance(70),
    };
    encoder.renderPass({ colors, depth: depthView, timestamps: timestamps() }, (pass) => {
      model.aside(() => fillRenderPass(model, pass, { color, depth, samples }));
    });
  };
  if (dice.chance(40)) return void model.attempt("renderPass", renderPass);
  const offset = () => dice.number(0, 0, 4, 16, 1020);
  attemptOne(model, {
    computePass: () =>
      encoder.computePass(
        { timestamps: timestamps() },
        (pass) =>
          void model.aside(() =>
            dice.list(3, () => {
              const pipeline = model.choose<"computePipeline", PipelineNote>("computePipeline");
              model.attempt("setPipeline", () => pass.setPipeline(model.use(pipeline).handle));
              bindGroups(model, pass, pipeline.note.layouts);
              attemptOne(model, {
                dispatch: () => pass.dispatch(dice.number(0, 1, 2), dice.number(1)),
                dispatchIndirect: () =>
                  pass.dispatchIndirect(bufferWith(model, "indirect").handle, dice.number(0, 52)),
              });
            })
          ),
      ),
    copyBuffer: () =>
      encoder.copyBuffer({
        from: bufferWith(model, "copy-src").handle,
        fromOffset: offset(),
        to: bufferWith(model, "copy-dst").handle,
        toOffset: offset(),
        size: dice.number(2, 4, 4, 6, 32),
      }),
    clearBuffer: () =>
      encoder.clearBuffer(
        bufferWith(model, "copy-dst").handle,
        offset(),
        dice.maybe(60, () => dice.number(4, 8)),
      ),
    copyTexture() {
      encoder.copyTexture({
        from: texture("copy-src").handle,
        fromRegion: region(dice),
        to: texture("copy-dst").handle,
        toRegion: region(dice),
      });
    },
    copyBufferToTexture() {
      encoder.copyBufferToTexture({
        from: bufferWith(model, "copy-src").handle,
        fromOffset: offset(),
        to: texture("copy-dst").handle,
        region: region(dice),
      });
    },
    copyTextureToBuffer() {
      encoder.copyTextureToBuffer({
        from: texture("copy-src").handle,
        region: region(dice),
        to: bufferWith(model, "copy-dst").handle,
        toOffset: offset(),
      });
      onOpaque();
    },
  });
}

export function submitSomething(model: Model, onOpaque: () => void) {
  const { dice, device } = model;
  model.attempt("submit", () =>
    device.submit((encoder) => {
      dice.list(5, () =>
        dice.chance(90)
          ? encodeSomething(model, encoder, onOpaque)
          : model.release(dice.pick(...model.entries)));
      // A refusal that the callback does not catch abandons the submission.
      if (dice.chance(5)) {
        encoder.clearBuffer(0 as never);
      }
    }));
}

export function writeSomething(model: Model) {
  const { dice, device } = model;
  attemptOne(model, {
    writeBuffer: () =>
      device.writeBuffer(
        model.choose("buffer").handle,
        dice.number(0, 4, 1020),
        words(dice, dice.pick(0, 2, 4, 4, 60)),
      ),
    writeTexture() {
      const { handle, note } = model.choose<"texture", TextureNote>("texture");
      const bytes = note.format === "rgba8unorm" ? 64 : dice.pick(8, 16, 32, 64, 128, 256);
      device.writeTexture(handle, words(dice, bytes), { ...region(dice), width: 4, height: 4 });
    },
  });
}
