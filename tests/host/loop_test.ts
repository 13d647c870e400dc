// The frame loop and the app on the null backend, whose faults strike exactly when asked.

import { openAppOn } from "../../host/app/mod.ts";
import { RunMeter } from "../../host/app/run_meter.ts";
import { SelfTest } from "../../host/cli/self_test.ts";
import { LastingGpu } from "../../host/loop/lasting_gpu.ts";
import { SurfaceFaults } from "../../host/loop/surface_faults.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import { type App, boxMesh, type Frame, RhiError, Scene, unlitMaterial } from "../../mod.ts";
import type { NullDevice } from "../../rhi/null/mod.ts";
import { assert } from "../support/assert.ts";

function boxScene(): Scene {
  const scene = new Scene();
  scene.add(boxMesh(), unlitMaterial(), { position: [0, 0, -3] });
  return scene;
}

const open = (log: string[] = []) =>
  openAppOn(nullSource(), { scene: boxScene(), log: (line) => log.push(line) });
const deviceOf = (app: App) => app.gpu.device as NullDevice;

Deno.test("a run draws exactly its frames, at fixed times if it has a step", async () => {
  await using app = await open();
  const seen: Frame[] = [];
  const report = await app.run((frame) => seen.push(frame), { frames: 3, step: 0.5 });
  const size = { width: 1600, height: 900 };
  assert.deepEqual(seen, [
    { index: 0, time: 0, delta: 0, ...size },
    { index: 1, time: 0.5, delta: 0.5, ...size },
    { index: 2, time: 1, delta: 0.5, ...size },
  ]);
  assert.deepEqual([report.frames, report.drawCalls], [3, 1]);
  assert.equal(app.gpu.device.stats().draws, 3);
  assert.deepEqual(await app.close(), []);
});

Deno.test("a surface fault skips the frame, which comes again at the same time", async () => {
  for (const fault of ["surface-outdated", "surface-lost", "surface-timeout"] as const) {
    for (const at of ["acquire", "present"] as const) {
      await using app = await open();
      deviceOf(app).failNext(fault, { at, after: 1 });
      const seen: number[][] = [];
      const options = { frames: 3, step: 1 };
      const report = await app.run(({ index, delta }) => seen.push([index, delta]), options);
      assert.deepEqual(seen, [[0, 0], [1, 1], [1, 0], [2, 1]], `${fault} at ${at}`);
      assert.deepEqual([report.frames, app.gpu.recoveries], [3, 0]);
      assert.deepEqual(await app.close(), []);
    }
  }
});

Deno.test("a surface that stays lost or outdated gets a new device; a slow one never does", () => {
  const remedies = (code: RhiError["code"], times: number[]) => {
    const faults = new SurfaceFaults();
    return times.map((time) => faults.remedy(new RhiError(code, ""), time)).join(" ");
  };
  assert.equal(remedies("surface-lost", [0, 1, 2, 3]), "new-surface ".repeat(3) + "new-device");
  assert.equal(remedies("surface-outdated", [0, 1999, 2001]), "skip wait new-device");
  assert.equal(remedies("surface-timeout", [0, 1e6]), "wait wait");
});

Deno.test("a loss at any allocation or submit is recovered, and the run is complete", async () => {
  for (const at of ["allocate", "submit"] as const) {
    for (let after = 0; after < 4; after++) {
      await using app = await open();
      const old = deviceOf(app);
      old.failNext("device-lost", { at, after });
      const report = await app.run(undefined, { frames: 4 });
      assert.deepEqual([report.frames, report.drawCalls, app.gpu.recoveries], [4, 1, 1]);
      assert.deepEqual(Object.values(old.stats().live).filter(Boolean), []);
      assert.deepEqual(await app.close(), []);
    }
  }
});

Deno.test("a listener that meets a second loss hears of the next device", async () => {
  await using gpu = await LastingGpu.open(nullSource(), {});
  let uploads = 0;
  gpu.on("device", ({ device }) => {
    if (gpu.recoveries === 1) (device as NullDevice).lose();
    device.release(device.createBuffer({ usage: ["vertex"], size: 4 }));
    uploads++;
  });
  (gpu.device as NullDevice).lose();
  await gpu.ready();
  assert.deepEqual([gpu.recoveries, uploads, gpu.device.isLost], [2, 1, false]);
});

Deno.test("a listener that throws costs one rejection, and nobody else anything", async () => {
  const callers = [
    (app: App) => app.run(undefined, { frames: 2 }),
    (app: App) => app.gpu.ready(),
    (app: App) => app.screenshot(),
  ];
  for (const call of callers) {
    for (const owner of ["app", "gpu"]) {
      await using app = await open();
      const source = owner === "app" ? app : app.gpu;
      let heard = 0;
      source.on("device", () => assert.fail("mine"));
      source.on("device", () => heard++);
      deviceOf(app).lose();
      await assert.rejects(call(app), { message: "mine" });
      assert.equal(heard, 1);
      await call(app);
      assert.equal((await app.run(undefined, { frames: 2 })).drawCalls, 1);
    }
  }
});

Deno.test("input that arrives with the event whose listener throws is still heard", async () => {
  const source = nullSource();
  const events = [{ type: "drop", path: "a" }, { type: "drop", path: "b" }] as const;
  const queue = [...events];
  const size = { width: 4, height: 4 };
  const screen = { size, scale: 1, poll: () => queue.splice(0), close() {} };
  const openLink = async () => ({ ...await source.open(), screen });
  await using gpu = await LastingGpu.open({ ...source, open: openLink }, {});
  const heard: unknown[] = [];
  gpu.on("drop", ({ path }) => path === "a" && assert.fail("mine"));
  gpu.on("drop", (event) => heard.push(event));
  await assert.rejects(gpu.run(() => {}), { message: "mine" });
  assert.deepEqual(heard, events);
  await gpu.run(() => {}, { frames: 1 });
});

Deno.test("stop, a signal, closing and an error each end a run", async () => {
  await using app = await open();
  assert.equal((await app.run(({ index }) => index === 2 && app.stop())).frames, 3);
  const timer = new AbortController();
  setTimeout(() => timer.abort());
  await app.run(undefined, { signal: timer.signal });
  await assert.rejects(app.run(() => Promise.reject(new Error("mine"))), { message: "mine" });
  await assert.rejects(app.run(() => app.run()), { code: "invalid-state" });
  await assert.rejects(app.run(undefined, { frames: NaN }), RangeError);
  await assert.rejects(app.run(undefined, { step: -1 }), RangeError);
  assert.equal((await app.run(({ index }) => index === 1 && app.close())).frames, 1);
  await assert.rejects(app.run(), { code: "device-closed" });
});

Deno.test("the loop gives the event loop a turn between any two frames", async () => {
  await using app = await open();
  let turns = 0;
  await app.run(({ index }) => {
    assert.equal(turns, index);
    setImmediate(() => turns++);
  }, { frames: 200 });
});

Deno.test("a scene that the GPU refuses leaves the old one, whichever allocation fails", async () => {
  for (let after = 0; after < 4; after++) {
    await using app = await open();
    const { scene } = app;
    await app.run(undefined, { frames: 1 });
    // It fits neither beside the old one nor alone.
    deviceOf(app).failNext("out-of-memory", { after });
    deviceOf(app).failNext("out-of-memory", { after });
    await assert.rejects(app.replaceScene(boxScene()), { code: "out-of-memory" });
    assert.equal(app.scene, scene);
    assert.equal((await app.run(undefined, { frames: 2 })).drawCalls, 1);
    assert.deepEqual(await app.close(), []);
  }
});

Deno.test("work that closing overtakes fails with the closed device's code", async () => {
  const app = await open();
  const replacing = assert.rejects(app.replaceScene(boxScene()), { code: "device-closed" });
  assert.deepEqual(await app.close(), []);
  await replacing;
});

Deno.test("the null backend takes the largest size", async () => {
  const size = { width: 16384, height: 16384 };
  await using app = await openAppOn(nullSource(), { size, samples: 1 });
  assert.equal((await app.run(undefined, { frames: 1 })).frames, 1);
});

Deno.test("messages reach the log without control characters", async () => {
  const log: string[] = [];
  await using app = await open(log);
  app.notify("a\x1b[2Jb\r");
  assert.deepEqual(log, ["a\uFFFD[2Jb\uFFFD"]);
});

Deno.test("the CPU time is the median of the latest frames", () => {
  const meter = new RunMeter();
  const record = (cpuMs: number) => meter.record({ cpuMs, drawCalls: 1, endedMs: 7 + cpuMs });
  [10, 2, 100, 4].forEach(record);
  assert.deepEqual(meter.report(), { frames: 4, firstFrameMs: 17, cpuFrameMs: 7, drawCalls: 1 });
  for (let frame = 0; frame < 100_000; frame++) record(frame < 95_000 ? 50 : 1);
  assert.equal(meter.report().cpuFrameMs, 1);
});

Deno.test("the self-test fails when geometry is uploaded again or something leaks", async () => {
  await using app = await open();
  const test = new SelfTest(app);
  app.gpu.device.createSampler({ label: "forgotten" });
  const { frames } = await app.run((frame) => {
    if (frame.index === 2) app.scene = boxScene();
    test.beforeFrame(frame);
  }, { frames: test.frames });
  test.checkFrames(frames, test.frames);
  const leaks = await app.close();
  assert.throws(() => test.conclude(leaks), /buffers were created again.*"forgotten" leaked/);
});
