// What an app does with its settings, its clock and the mouse, on the null backend.

import { openAppOn } from "../../host/app/mod.ts";
import type { LastingGpu } from "../../host/loop/lasting_gpu.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import {
  type App,
  type AppOptions,
  boxMesh,
  Camera,
  Scene,
  sphereMesh,
  unlitMaterial,
  type WindowEvent,
} from "../../mod.ts";
import { move, press, wheel } from "../panel/events.ts";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";

const SIZE = { width: 400, height: 200 };

const open = (options: AppOptions = {}) =>
  openAppOn(nullSource(), { size: SIZE, log() {}, ...options });
const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

function send(app: App, ...events: WindowEvent[]) {
  for (const event of events) (app.gpu as LastingGpu).receive(event);
}

Deno.test("without a step, a frame's time is the seconds since the first", async () => {
  await using app = await open();
  const started = performance.now();
  const times: number[] = [];
  await app.run(({ time }) => {
    times.push(time);
    return sleep(20);
  }, { frames: 2 });
  assert.equal(times[0], 0);
  assert.ok(times[1] > 0.015 && times[1] <= (performance.now() - started) / 1000, `${times}`);
});

Deno.test("a frame waits for its update, and counts that time as its own", async () => {
  await using app = await open();
  const { drawCalls, cpuFrameMs } = await app.run(async () => {
    await sleep(200);
    app.scene.add(boxMesh(), unlitMaterial(), { position: [0, 0, -3] });
  }, { frames: 1 });
  assert.equal(drawCalls, 1);
  assert.ok(cpuFrameMs > 195, `${cpuFrameMs}`);
});

Deno.test("one sample takes less memory than four, as an option and as a property", async () => {
  await using app = await open({ samples: 1 });
  const bytesPerPixel = async () => {
    await app.run(undefined, { frames: 1 });
    return app.gpu.device.stats().textureBytes / (SIZE.width * SIZE.height);
  };
  const single = await bytesPerPixel();
  app.samples = 4;
  assert.ok(await bytesPerPixel() >= 4 * single);
});

Deno.test("replacing a scene uploads what the camera does not see yet", async () => {
  await using app = await open();
  const scene = new Scene();
  const mesh = sphereMesh(1, 256);
  scene.add(mesh, unlitMaterial(), { position: [0, 0, 10] });
  await app.replaceScene(scene);
  assert.ok(app.gpu.device.stats().bytesWritten > mesh.positions.byteLength);
});

systemTest("the GPU is timed only while the panel shows", async () => {
  for (const panel of [false, true]) {
    await using app = await open({ panel });
    await app.run(undefined, { frames: 2 });
    assert.equal(app.gpu.device.stats().created.timestamps, panel ? 1 : 0);
  }
});

Deno.test("fitting stands back further for a view that is narrower", async () => {
  const distanceFor = async (width: number) => {
    await using app = await open();
    app.views = [{ camera: app.camera, area: { x: 0, y: 0, width, height: 1 } }];
    app.fit({ min: [-1, -1, -1], max: [1, 1, 1] });
    return Math.hypot(...app.camera.position);
  };
  // Both views are upright, so the width decides.
  const ratio = await distanceFor(0.1) / await distanceFor(0.2);
  assert.ok(Math.abs(ratio - 2) < 0.1, `${ratio}`);
});

Deno.test("the mouse moves the view that a drag began in, unless the controls are off", async () => {
  await using app = await open();
  const cameras = [app.camera, new Camera()];
  app.views = cameras.map((camera, index) => (
    { camera, area: { x: index / 2, y: 0, width: 0.5, height: 1 } }
  ));
  const movedBy = (...events: WindowEvent[]) => {
    const before = cameras.map(({ position }) => `${position}`);
    send(app, ...events);
    return cameras.map(({ position }, index) => `${position}` !== before[index]);
  };
  assert.deepEqual(movedBy(press(100, 50), move(300, 50, "left")), [true, false]);
  assert.deepEqual(movedBy(wheel(300, 50, 1)), [false, true]);
  app.controls.enabled = false;
  assert.deepEqual(movedBy(press(100, 50), move(120, 50, "left"), wheel(300, 50, 1)), [
    false,
    false,
  ]);
});
