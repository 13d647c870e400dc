/** Poses and shadow maps live on the GPU between frames, and must come back with a new device. */

import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { runDeno } from "../support/process.ts";
import { DISCRETE, pretendMachine } from "../support/stand_in/mod.ts";

systemTest("a posed crowd and its shadows are the same after a loss, and go on", async () => {
  using machine = await pretendMachine(DISCRETE);
  const options = { args: [machine.folder], env: machine.env };
  const { stdout, stderr } = await runDeno("tests/animation/fixtures/losses.ts", options);
  const { changedPixels, ...seen } = JSON.parse(stdout || "null") ?? assert.fail(stderr);
  assert.deepEqual(seen, { recoveries: 2, posesOnGpu: 80, posesOnCpu: 1 });

  const { byPausedLoss, byPlayingLoss, ...features } = changedPixels;
  assert.deepEqual({ byPausedLoss, byPlayingLoss }, { byPausedLoss: 0, byPlayingLoss: 0 });
  // Each of these shows, so a device that had come back without it would have been noticed.
  assert.deepEqual(Object.keys(features), ["skins", "morphs", "loner", "sun", "spot", "point"]);
  for (const [name, count] of Object.entries(features)) assert.ok(Number(count) > 20, name);
});
