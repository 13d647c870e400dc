/** A Mac, imitated on lavapipe. */

import { selectAdapter } from "../../select/mod.ts";
import { drawn, gantry, Puppet, showsTriangles, SMALL } from "../host/harness.ts";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import { runDeno, spawnDeno, waitFor } from "../support/process.ts";
import { CanvasProgram } from "./canvas_program.ts";
import { type Card, Imitation } from "./imitation/mod.ts";

const M2: Card = { name: "Apple M2", class: "integrated" };
const IRIS: Card = { name: "Intel(R) Iris(TM) Plus Graphics", class: "integrated" };
const RADEON: Card = { name: "AMD Radeon Pro 5500M", class: "discrete" };

const mac = (...cards: Card[]) => new Imitation({ os: "darwin", cards });

systemTest("a Mac draws in a window on its only GPU, and keeps its survey", async () => {
  await using display = await startDisplay();
  using system = mac(M2);
  const run = () =>
    drawn(["--gpu", "high-performance", "--frames", "2", ...SMALL], system.options(display.env));

  const { report, image, stderr } = await run();
  assert.ok(showsTriangles(image));
  assert.ok(system.count("app refusal") <= 1, "only a frame before the first event is refused");
  const [{ class: kind, api, canPresent }] = report.selection.adapters;
  assert.deepEqual([kind, api, canPresent], ["integrated", "metal", true]);
  assert.match(stderr, /only GPU/);
  assert.doesNotMatch(stderr, /fell back|unknown/i);
  assert.deepEqual([system.count("app dock"), system.count("child dock")], [1, 0]);

  system.clearLog();
  await run();
  assert.equal(system.count("child start"), 0);

  system.change({ os: "darwin", cards: [M2, RADEON] });
  const { selection } = (await run()).report;
  assert.equal(selection.adapters[selection.selected].name, RADEON.name);
});

Deno.test("a saved report of a Mac that gives no class is read as Apple silicon", () => {
  const facts = { name: "Apple M3 Max", vendorId: 0, deviceId: 0, api: "metal" } as const;
  const { adapters, reason } = selectAdapter([{ ...facts, class: "unknown" }]);
  assert.equal(adapters[0].class, "integrated");
  assert.match(reason, /only GPU/);
});

systemTest("an app on a Mac rests while covered, and then follows its window", async () => {
  await using display = await startDisplay();
  using system = mac(M2);
  const { env, denoFlags } = system.options(display.env);
  await using puppet = new Puppet({ window: true }, env, denoFlags);
  await puppet.ask("frames", 2);

  system.cover();
  await waitFor("a refused frame", () => system.count("app refusal") > 1);
  system.clearLog();
  const started = performance.now();
  // For longer than it takes an outdated surface to be given up, on both counts.
  await waitFor("many refusals", () => system.count("app refusal") > 45);
  assert.ok(performance.now() - started > 44 * 45, "it tries about every 50 ms");
  assert.equal(await puppet.ask("framesWithin", 100), 0);
  assert.equal(system.count("app rebuild"), 0);

  system.uncover();
  await puppet.ask("resize", 200, 90);
  await puppet.ask("frames", 3);
  const { size, recoveries, events } = await puppet.ask("status");
  assert.deepEqual({ size, recoveries, events }, { size: "200x90", recoveries: 0, events: [] });
  await puppet.finish();
});

systemTest("a canvas on a Mac shows what was drawn out of sight, once it is back", async () => {
  await using display = await startDisplay();
  using system = mac(M2);
  await using program = new CanvasProgram(display, system);
  await program.shows([255, 0, 0]);

  system.cover();
  await waitFor("the window to be covered", async () => {
    system.clearLog();
    await program.draw([0, 1, 0, 1]);
    return system.count("app refusal") > 0;
  });
  const { elapsedMs } = await program.draw([0, 0, 1, 1], { frames: 4 });
  assert.ok(elapsedMs > 4 * 45, "each frame rests");
  system.uncover();
  await program.shows([0, 0, 255]);
});

systemTest("a Mac's safe wait needs no frame, and a closed window leaves the screen", async () => {
  await using display = await startDisplay();
  using system = mac(M2);
  await using program = spawnDeno("tests/systems/programs/waits.ts", system.options(display.env));
  for (const closed of [1, 2]) {
    assert.equal(await program.waitForLine(/^idle/), "idle true,true,true");
    await waitFor("the window to leave the screen", () => system.count("app off-screen") >= closed);
    await program.send("go on");
  }
});

systemTest("a Mac's clock ticks as its GPU's does, and the self-test passes", async () => {
  using system = mac(IRIS, RADEON);
  for (const [gpu, tick] of [["low-power", 83.333], ["high-performance", 1]] as const) {
    const options = { ...system.options(), args: [gpu] };
    const { stdout, stderr } = await runDeno("tests/systems/programs/clock.ts", options);
    assert.equal(stdout.trim(), String(tick), stderr);
  }
  await using display = await startDisplay();
  const { status, stderr } = await gantry(["--self-test", ...SMALL], system.options(display.env));
  assert.equal(status, 0, stderr);
});
