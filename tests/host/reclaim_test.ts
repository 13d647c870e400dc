/** Deno frees a lost device's memory late, and recovery allows for that. */

import { LastingGpu } from "../../host/loop/lasting_gpu.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import { freeOldDevices, noteWaits } from "../../platform/gpu/old_devices.ts";
import type { NullDevice } from "../../rhi/null/mod.ts";
import { outOfMemory } from "../../rhi/out_of_memory.ts";
import { assert } from "../support/assert.ts";
import { openTestGpu } from "../support/gpu.ts";
import { systemTest } from "../support/needs.ts";

function heldUntil(done: Promise<unknown>): WeakRef<object> {
  const held = {};
  done.then(() => void held.toString());
  return new WeakRef(held);
}

systemTest("old devices are collected only once their waits have let go of them", async () => {
  const device = await openTestGpu();
  noteWaits(device);
  const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ });
  for (const wait of [() => device.queue.onSubmittedWorkDone(), () => buffer.mapAsync(1)]) {
    const held = heldUntil(wait());
    await freeOldDevices();
    assert.equal(held.deref(), undefined);
  }
  device.destroy();
});

systemTest("memory that runs out just after a loss is reclaimed, and only then", async () => {
  let calls = 0;
  const reclaim = () => Promise.resolve(void calls++);
  await using gpu = await LastingGpu.open({ ...nullSource(), reclaim }, {});
  // Each recovery reclaims once by itself.
  const reclaims = () => calls - gpu.recoveries;
  const fitsAfter = (count: number) => () => {
    if (reclaims() < count) throw outOfMemory("draw", 4, undefined);
  };
  const lose = () => (gpu.device as NullDevice).lose();
  const full = { code: "out-of-memory" };

  await assert.rejects(gpu.run(fitsAfter(1), { frames: 1 }), full);
  lose();
  await gpu.persist(fitsAfter(1));
  await gpu.run(fitsAfter(2), { frames: 1 });
  await assert.rejects(gpu.run(fitsAfter(3), { frames: 1 }), full);
  assert.equal(reclaims(), 2);

  lose();
  await assert.rejects(gpu.run(fitsAfter(Infinity), { frames: 1 }), full);
  assert.equal(reclaims(), 6);
});
