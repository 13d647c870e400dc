/** Deno frees a lost device's memory late, and recovery allows for that. */

import { LastingGpu } from "../../host/loop/lasting_gpu.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import { freeOldDevices, HeldDevice } from "../../platform/gpu/held_device.ts";
import type { PickedGpu } from "../../platform/gpu/types.ts";
import type { NullDevice } from "../../rhi/null/mod.ts";
import { outOfMemory } from "../../rhi/out_of_memory.ts";
import { assert } from "../support/assert.ts";
import { openTestGpu } from "../support/gpu.ts";
import { systemTest } from "../support/needs.ts";

systemTest("old devices are collected only once their waits have let go of them", async () => {
  const held = new HeldDevice({ device: await openTestGpu() } as PickedGpu);
  let isResolved = false;
  held.device.queue.onSubmittedWorkDone().then(() => isResolved = true);
  held.destroy();
  await freeOldDevices();
  assert.ok(isResolved);
});

systemTest("memory that runs out just after a loss is reclaimed, and only then", async () => {
  let reclaims = 0;
  const reclaim = () => Promise.resolve(void reclaims++);
  await using gpu = await LastingGpu.open({ ...nullSource(), reclaim }, {});
  const fitsAfter = (count: number) => () => {
    if (reclaims < count) throw outOfMemory("draw", 4, undefined);
  };
  const lose = () => (gpu.device as NullDevice).lose();
  const full = { code: "out-of-memory" };

  await assert.rejects(gpu.run(fitsAfter(1), { frames: 1 }), full);
  lose();
  await gpu.persist(fitsAfter(1));
  await gpu.run(fitsAfter(2), { frames: 1 });
  await assert.rejects(gpu.run(fitsAfter(3), { frames: 1 }), full);
  assert.equal(reclaims, 2);

  lose();
  await assert.rejects(gpu.run(fitsAfter(Infinity), { frames: 1 }), full);
  assert.equal(reclaims, 6);
});
