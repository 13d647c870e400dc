/** Each frame's pixels, without a window. */

import { openAppOn } from "../../host/app/mod.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import { boxMesh, Camera, Mesh, openApp, standardMaterial, unlitMaterial } from "../../mod.ts";
import { ballData } from "../renderer/random_scenes.ts";
import { level } from "../renderer/stage.ts";
import { assert } from "../support/assert.ts";
import { assertImagesMatch, assertPixel, decodePng } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { runDeno, waitFor } from "../support/process.ts";
import { DISCRETE, pretendMachine } from "../support/stand_in/mod.ts";

const OPTIONS = { size: { width: 50, height: 30 }, log() {} };

systemTest("frames out", async ({ step }) => {
  const camera = new Camera({ position: [0, 0, 50] });
  await using app = await openApp({
    ...OPTIONS,
    camera,
    headless: true,
    renderer: { levelsOfDetail: true },
  });
  const { scene, gpu } = app;

  await step("every frame comes once and in order, and none is drawn twice", async () => {
    const box = scene.add(boxMesh(), unlitMaterial());
    const order: number[] = [];
    const before = gpu.device.stats().draws;
    const report = await app.run(({ index }) => scene.background = [index / 40, 0, 1], {
      frames: 40,
      step: 0.5,
      onPixels({ index, time, width, height, pixels }) {
        assert.deepEqual([time, pixels.length], [index / 2, 50 * 30 * 4]);
        assertPixel({ width, height, data: pixels }, 49, 29, [level(index / 40), 0, 255, 255], 1);
        order.push(index);
      },
    });
    assert.deepEqual(order, Array.from({ length: 40 }, (_, index) => index));
    assert.equal(gpu.device.stats().draws - before, 40 * report.drawCalls);
    box.remove();
  });

  await step("after the first, a frame's pixels wait for no timer", async () => {
    const timersSeen: number[] = [];
    let timers = 0;
    // A read that waited for Deno's promise would let this timer run first.
    await app.run(() => void setTimeout(() => timers++), {
      frames: 6,
      onPixels: ({ index }) => timersSeen.push(timers > index ? 1 : 0),
    });
    await waitFor("the timers", () => timers === 6);
    // The last frame of a run waits for the GPU in any case.
    assert.deepEqual(timersSeen.slice(0, 5), [1, 0, 0, 0, 0]);
  });

  await step("they match a screenshot, with text and with a transparent background", async () => {
    scene.backgroundAlpha = 0;
    let data: Uint8Array = new Uint8Array();
    await app.run(() => app.layer.addText("Ag", { color: [1, 0.5, 0] }), {
      frames: 1,
      onPixels: ({ pixels }) => data = pixels,
    });
    assert.ok(data.some((byte) => byte > 0), "the frame waited for its font");
    assertImagesMatch({ ...OPTIONS.size, data }, decodePng(await app.screenshot()));
  });

  await step("on demand, levels of detail that arrive get a frame", async () => {
    scene.add(new Mesh(ballData(40, 0.2)), standardMaterial());
    const signal = AbortSignal.timeout(30_000);
    const report = await app.run(({ index }) => index === 2 && app.stop(), {
      onDemand: true,
      signal,
    });
    assert.equal(report.frames, 2);
  });
  assert.deepEqual(await app.close(), []);
});

Deno.test("drawing runs ahead of a slow reader, but only by 16 frames", async () => {
  await using app = await openAppOn(nullSource(), OPTIONS);
  const gate = Promise.withResolvers<void>();
  let drawn = 0;
  let calls = 0;
  const onPixels = () => (calls++, gate.promise);
  const running = app.run(() => drawn++, { frames: 30, onPixels });
  await waitFor("the queue to fill", () => drawn >= 16);
  await new Promise((resolve) => setTimeout(resolve, 50));
  assert.deepEqual([drawn, calls], [16, 1]);
  gate.resolve();
  await running;
  assert.deepEqual([drawn, calls], [30, 30]);
});

Deno.test("a reader's error ends the run, and leaves nothing behind", async () => {
  await using app = await openAppOn(nullSource(), OPTIONS);
  let calls = 0;
  const onPixels = () => ++calls === 3 && Promise.reject(new Error("broken pipe"));
  await assert.rejects(app.run(undefined, { onPixels }), /broken pipe/);
  assert.equal(calls, 3);
  assert.equal((await app.run(undefined, { frames: 1 })).frames, 1);
  assert.deepEqual(await app.close(), []);
});

systemTest("no frame is missing after a lost device", async () => {
  using machine = await pretendMachine({ ...DISCRETE, loseAtSubmits: [20, 41] });
  const { stdout, stderr } = await runDeno("tests/frames/fixtures/count.ts", { env: machine.env });
  const reds = Array.from({ length: 30 }, (_, index) => 8 * index);
  assert.deepEqual(JSON.parse(stdout || "null"), { reds, recoveries: 2 }, stderr);
});
