/** A later start needs no child process, unless something has changed. */

import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import { waitFor } from "../support/process.ts";
import { DISCRETE, INTEGRATED, type Machine, pretendMachine } from "../support/stand_in/mod.ts";
import { attempt, expectDrawnBy, isRunning, list, start } from "./harness.ts";

const surveyed = (machine: Machine) => machine.log({ role: "survey" }).length > 0;

systemTest("the cache is used until a GPU, a driver or the file itself changes", async () => {
  using machine = await pretendMachine(INTEGRATED, { ...DISCRETE, failAt: "enumerate" });
  const expectRun = async (gpu: typeof DISCRETE, survey: boolean, what: string) => {
    const report = await expectDrawnBy(gpu, machine);
    assert.equal(surveyed(machine), survey, what);
    return report;
  };
  const first = await expectRun(INTEGRATED, true, "the first run");
  assert.deepEqual(await expectRun(INTEGRATED, false, "the second run"), first);

  machine.plugIn(1, DISCRETE);
  await expectRun(DISCRETE, true, "a new GPU on a driver that had none");
  Deno.utimeSync(join(machine.folder, "driver0.so"), 1, 1);
  await expectRun(DISCRETE, true, "an updated driver");

  const file = join(machine.folder, "cache/gantry/survey-headless");
  Deno.writeTextFileSync(file, Deno.readTextFileSync(file).replace('"discrete"', '"cpu"'));
  await expectRun(DISCRETE, true, "a damaged cache");
  await expectRun(DISCRETE, false, "the repaired cache");

  machine.clearLog();
  await list(machine);
  assert.ok(surveyed(machine), "the list");
});

systemTest("another display is surveyed again", async () => {
  await using one = await startDisplay();
  await using other = await startDisplay();
  using machine = await pretendMachine(DISCRETE);
  for (const [display, survey] of [[one, true], [one, false], [other, true]] as const) {
    await expectDrawnBy(DISCRETE, machine, [], { display });
    assert.equal(surveyed(machine), survey);
  }
});

systemTest("a run that dies trusting the cache makes the next one survey", async () => {
  using machine = await pretendMachine(DISCRETE, INTEGRATED);
  await expectDrawnBy(DISCRETE, machine);
  machine.plugIn(0, { ...DISCRETE, crashAt: "device" });
  assert.equal((await attempt(machine)).signal, "SIGSEGV");
  await expectDrawnBy(INTEGRATED, machine);
});

systemTest("a run's orderly exit does not hide the death of another beside it", async () => {
  using machine = await pretendMachine(DISCRETE);
  await expectDrawnBy(DISCRETE, machine);
  machine.clearLog();
  await using doomed = start(machine, ["--headless", "--size", "8x8", "--frames", "1000000000"]);
  await waitFor("a frame", () => machine.drew().length > 0);
  await expectDrawnBy(DISCRETE, machine);
  doomed.kill("SIGKILL");
  await doomed.result();
  for (const survey of [true, false]) {
    await expectDrawnBy(DISCRETE, machine);
    assert.equal(surveyed(machine), survey);
  }
});

systemTest(
  "Ctrl-C ends a run that hangs trusting the cache, and the next one surveys",
  async () => {
    for (const hangAt of ["load", "device"] as const) {
      using machine = await pretendMachine(DISCRETE);
      await expectDrawnBy(DISCRETE, machine);
      machine.plugIn(0, { ...DISCRETE, hangAt });
      await using stuck = start(machine, ["--headless"]);
      await waitFor("the hang", () => machine.log({ event: "hang" })[0]);
      await waitFor("the end", async () => (stuck.kill("SIGINT"), !await isRunning(stuck.pid)));
      machine.plugIn(0, DISCRETE);
      await expectDrawnBy(DISCRETE, machine);
      assert.ok(surveyed(machine), hangAt);
    }
  },
);

systemTest(
  "a device that stops opening is passed over at once, and tried again later",
  async () => {
    using machine = await pretendMachine(DISCRETE, INTEGRATED);
    await expectDrawnBy(DISCRETE, machine);
    machine.plugIn(0, { ...DISCRETE, failAt: "device" });
    await expectDrawnBy(INTEGRATED, machine);
    machine.plugIn(0, DISCRETE);
    await expectDrawnBy(DISCRETE, machine);
  },
);

systemTest("a cache folder that cannot be made costs only time", async () => {
  using machine = await pretendMachine(DISCRETE);
  Deno.writeTextFileSync(join(machine.folder, "cache"), "a file, not a folder");
  await expectDrawnBy(DISCRETE, machine);
});
