import type { BufferHandle, Device } from "../../rhi/mod.ts";
import { createNullDevice } from "../../rhi/null/mod.ts";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { fc } from "../support/property.ts";
import { openSharedDevice } from "./contract.ts";
import { Dice, Model } from "./model.ts";
import { CREATORS, furnish } from "./random_resources.ts";
import { createBundle, submitSomething, writeSomething } from "./random_work.ts";

/** Each seed decides one step, so a failing sequence shrinks by dropping steps. */
const SEQUENCES = fc.array(fc.nat(), { minLength: 1, maxLength: 120, size: "max" });

/** Plays a sequence, closes the device, and returns all that a caller could have seen. */
async function play(device: Device, [firstSeed, ...seeds]: number[]) {
  const dice = new Dice();
  const model = new Model(device, dice);
  let opaque = false;
  dice.seed(firstSeed);
  furnish(model);
  while (!model.entries.some(({ kind }) => kind === "bundle")) createBundle(model);
  for (const seed of seeds) {
    dice.seed(seed);
    const roll = dice.below(100);
    if (roll < 50) {
      dice.pick<(model: Model) => void>(...Object.values(CREATORS), CREATORS.texture, createBundle)(
        model,
      );
    } else if (roll < 80) submitSomething(model, () => opaque = true);
    else if (roll < 90) writeSomething(model);
    else model.release(dice.pick(...model.entries));
    model.checkCounts();
  }

  const live = model.entries.filter((entry) => entry.live);
  const buffers = opaque ? [] : live.filter(({ kind }) => kind === "buffer");
  const contents = Promise.all(
    buffers.map(({ handle }) => device.readBuffer(handle as BufferHandle)),
  );
  for (const entry of live.reverse()) model.release(entry);
  const stats = device.stats();
  assert.deepEqual([stats.bufferBytes, stats.textureBytes], [0, 0]);
  assert.deepEqual(await device.close(), []);
  return { trace: model.trace, stats, contents: await contents };
}

Deno.test("random calls keep to the model of lifetimes, and leak nothing", async () => {
  await fc.assert(
    fc.asyncProperty(
      SEQUENCES,
      async (seeds: number[]) => void await play(createNullDevice(), seeds),
    ),
    { numRuns: 40 },
  );
});

systemTest(
  "both backends accept and refuse the same random calls, and WebGPU objects to none",
  async () => {
    const outcomes = new Map<string, Set<boolean>>();
    await fc.assert(
      fc.asyncProperty(SEQUENCES, async (seeds: number[]) => {
        const real = await openSharedDevice();
        const expected = await play(createNullDevice(real), seeds);
        assert.deepEqual(await play(real, seeds), expected);
        for (const [call, outcome] of expected.trace.map((line) => line.split(" "))) {
          outcomes.set(call, (outcomes.get(call) ?? new Set()).add(outcome === "accepted"));
        }
      }),
      { numRuns: Number(Deno.env.get("GANTRY_RHI_RUNS") ?? 200) },
    );
    // Shaders are never wrong here, since only one backend compiles them.
    const oneSided = [...outcomes].filter(([, seen]) => seen.size < 2).map(([call]) => call);
    assert.deepEqual(
      [outcomes.size, oneSided],
      [37, ["create-shader"]],
      "every call is both accepted and refused",
    );
  },
);
