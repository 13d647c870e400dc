// An app's frame may wait for a part of the renderer to load. Each app loads its own.

import { openAppOn } from "../../host/app/mod.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import { type App, boxMesh, Scene, standardMaterial } from "../../mod.ts";
import { FeatureLoader } from "../../renderer/features/loader.ts";
import type { NullDevice } from "../../rhi/null/mod.ts";
import { assert } from "../support/assert.ts";
import { waitFor } from "../support/process.ts";

function shadowedScene() {
  const scene = new Scene();
  scene.add(boxMesh(), standardMaterial(), { position: [0, 0, -3] });
  scene.addLight({ type: "directional", shadows: true });
  return scene;
}

const open = (options = {}) =>
  openAppOn(nullSource(), { size: { width: 8, height: 8 }, log() {}, ...options });
const deviceOf = (app: App) => app.gpu.device as NullDevice;

/** Keeps every load waiting until `release`. Deno would answer a repeated import at once. */
function holdLoads() {
  const { loadFor } = FeatureLoader.prototype;
  const gate = Promise.withResolvers<void>();
  const hold = {
    waiting: 0,
    release: gate.resolve,
    [Symbol.dispose]: () => void Object.assign(FeatureLoader.prototype, { loadFor }),
  };
  FeatureLoader.prototype.loadFor = function (...args) {
    const loading = loadFor.apply(this, args);
    if (loading) hold.waiting++;
    return loading?.then(() => gate.promise);
  };
  return hold;
}

Deno.test("a frame that waits for code is updated once, and drawn whole", async () => {
  await using whole = await open({ headless: true, scene: shadowedScene() });
  const { drawCalls } = await whole.run(undefined, { frames: 1 });
  await using app = await open();
  const updates: number[] = [];
  const report = await app.run(({ index }) => {
    if (updates.push(index) === 2) app.scene = shadowedScene();
  }, { frames: 2 });
  assert.deepEqual(updates, [0, 1]);
  assert.equal(report.drawCalls, drawCalls);
});

const WORK: Record<string, (app: App) => Promise<unknown>> = {
  "a run": (app) => app.run(undefined, { frames: 1 }),
  "a screenshot": (app) => app.screenshot(),
  "replacing the scene": (app) => app.replaceScene(shadowedScene()),
};

for (const [name, work] of Object.entries(WORK)) {
  Deno.test(`closing ends ${name} that waits for code, and leaks nothing`, async () => {
    using hold = holdLoads();
    const app = await open({ scene: shadowedScene() });
    const outcome = work(app).then(() => "ended", ({ code }) => code);
    await waitFor("the load", () => hold.waiting > 0);
    assert.deepEqual(await app.close(), []);
    hold.release();
    assert.equal(await outcome, name === "a run" ? "ended" : "device-closed");
  });

  Deno.test(`${name} that waits for code outlasts a loss`, async () => {
    using hold = holdLoads();
    await using app = await open({ scene: shadowedScene() });
    const working = work(app);
    await waitFor("the load", () => hold.waiting > 0);
    deviceOf(app).lose();
    hold.release();
    await working;
    assert.equal(app.gpu.recoveries, 1);
    assert.ok(app.gpu.device.stats().draws > 0);
  });
}

Deno.test("a headless app's screenshot waits for no code", async () => {
  using hold = holdLoads();
  hold.release();
  await using app = await open({ headless: true, scene: shadowedScene() });
  await app.screenshot();
  assert.equal(hold.waiting, 0);
});

Deno.test("of two scenes the later is shown, though the earlier waits for code", async () => {
  await using app = await open();
  const later = new Scene();
  await Promise.all([app.replaceScene(shadowedScene()), app.replaceScene(later)]);
  assert.ok(app.scene === later);
});
