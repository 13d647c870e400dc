/** The library call, recovery from device loss, and live switching. */

import type { GpuConfig } from "../../platform/mod.ts";
import type { SelectionReport } from "../../select/mod.ts";
import { assert } from "../support/assert.ts";
import { type Display, startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import {
  DISCRETE,
  INTEGRATED,
  type Machine,
  pretendMachine,
  RADEON,
  SOFTWARE,
} from "../support/stand_in/mod.ts";
import { start, verdicts } from "./harness.ts";

interface Reply {
  selection: SelectionReport;
  change?: string;
  error?: string;
  message: string;
  windows: number;
  features: string[];
  maxBufferSize: number;
  needsRestart: boolean[];
  environmentKept: boolean;
}

function drive(machine: Machine, config: GpuConfig = {}, display?: Display) {
  const program = "tests/selection/fixtures/picker.ts";
  const args = [JSON.stringify({ ...config, windowed: display !== undefined })];
  const child = start(machine, args, { program, display });
  const ask = async (command: string): Promise<Reply> => {
    await child.send(command);
    return JSON.parse(await child.waitForLine(/^\{/));
  };
  return {
    ask,
    /** The GPU that takes the next frame, by the drivers' log. */
    async drawsOn(): Promise<string> {
      machine.clearLog();
      await ask("draw");
      return machine.drew(display ? "present" : "submit").join();
    },
    async expectCleanEnd(): Promise<void> {
      await child.send("end");
      const { status, stderr } = await child.result();
      assert.equal(status, 0, stderr);
    },
    [Symbol.asyncDispose]: () => child[Symbol.asyncDispose](),
  };
}

systemTest(
  "required features and limits decide, and optional ones only shape the device",
  async () => {
    using machine = await pretendMachine({ ...DISCRETE, noBc: true }, {
      ...RADEON,
      textureEdge: 8192,
    }, INTEGRATED);
    await using strict = drive(machine, {
      requiredFeatures: ["texture-compression-bc"],
      requiredLimits: { maxTextureDimension2D: 16384 },
    });
    const first = await strict.ask("open");
    assert.deepEqual(verdicts(first.selection), ["features", "limits", ""]);
    assert.ok(first.features.includes("texture-compression-bc"));
    assert.equal(first.maxBufferSize, 2 ** 28);
    assert.ok(first.environmentKept);
    assert.equal(await strict.drawsOn(), INTEGRATED.id);
    await strict.expectCleanEnd();

    await using easy = drive(machine, {
      optionalFeatures: ["texture-compression-bc", "timestamp-query"],
      optionalLimits: ["maxBufferSize"],
    });
    const second = await easy.ask("open");
    assert.deepEqual(second.features, ["timestamp-query"]);
    assert.ok(second.maxBufferSize > 2 ** 28);
    assert.equal(await easy.drawsOn(), DISCRETE.id);
  },
);

systemTest("a lost device returns on its adapter twice, and moves on the third time", async () => {
  await using display = await startDisplay();
  using machine = await pretendMachine(DISCRETE, INTEGRATED);
  await using app = drive(machine, {}, display);
  await app.ask("open");
  for (let loss = 1; loss <= 2; loss++) {
    machine.lose(DISCRETE);
    const { change, windows } = await app.ask("recover");
    assert.deepEqual([change, windows, await app.drawsOn()], [undefined, 1, DISCRETE.id]);
  }
  machine.lose(DISCRETE);
  const { change, selection, environmentKept } = await app.ask("recover");
  assert.match(change!, /RTX 4090.*three times within a minute.*Iris Xe/);
  assert.deepEqual([verdicts(selection), environmentKept], [["device-failed", ""], true]);
  assert.equal(await app.drawsOn(), INTEGRATED.id);
  await app.expectCleanEnd();
});

systemTest("a lost device with a window is freed once its program has let go of it", async () => {
  await using display = await startDisplay();
  using machine = await pretendMachine(DISCRETE);
  await using app = drive(machine, {}, display);
  await app.ask("open");
  machine.clearLog();
  for (let loss = 1; loss <= 2; loss++) {
    machine.lose(DISCRETE);
    await app.ask("recover");
  }
  assert.equal(machine.log({ role: "app", event: "device-destroyed" }).length, 1);
  await app.expectCleanEnd();
});

systemTest("a loss during recovery is retried, and endless losses end in an error", async () => {
  using machine = await pretendMachine(DISCRETE, INTEGRATED);
  await using app = drive(machine);
  await app.ask("open");
  machine.lose(DISCRETE, 2);
  assert.equal((await app.ask("recover")).change, undefined);
  assert.equal(await app.drawsOn(), DISCRETE.id);

  machine.lose(DISCRETE, 1000);
  machine.lose(INTEGRATED, 1000);
  machine.clearLog();
  assert.equal((await app.ask("recover")).error, "no-adapter");
  assert.equal(machine.log({ event: "lost" }).length, 1 + 3);
});

systemTest(
  "an unplugged GPU gives way to the next, but not to software if that is off",
  async () => {
    using machine = await pretendMachine(DISCRETE, INTEGRATED, SOFTWARE);
    await using app = drive(machine, { allowSoftware: false });
    await app.ask("open");
    machine.unplug(DISCRETE);
    assert.match((await app.ask("recover")).change!, /no longer there.*Moved to Iris Xe/);
    assert.equal(await app.drawsOn(), INTEGRATED.id);

    machine.unplug(INTEGRATED);
    const { error, selection } = await app.ask("recover");
    assert.equal(error, "no-adapter");
    assert.deepEqual(verdicts(selection), ["device-failed", "device-failed", "software-disabled"]);
  },
);

systemTest("a specific request never moves, not even to its twin", async () => {
  const twins = [3, 4].map((bus) => ({ ...RADEON, id: `bus${bus}`, bus }));
  using machine = await pretendMachine(twins);
  await using app = drive(machine, { gpu: "1002:73bf:vulkan" });
  await app.ask("open");
  machine.unplug(twins[0]);
  const { error, message } = await app.ask("recover");
  assert.equal(error, "unavailable");
  assert.match(message, /no other is substituted/);
  assert.deepEqual(machine.drew(), [twins[0].id]);
});

systemTest(
  "switching moves the work, and a failed switch leaves the old adapter drawing",
  async () => {
    await using display = await startDisplay();
    const twin = { ...INTEGRATED, id: "twin" };
    using machine = await pretendMachine(
      DISCRETE,
      SOFTWARE,
      { ...RADEON, crashAt: "device", textureEdge: 8192 },
      INTEGRATED,
      twin,
    );
    await using app = drive(machine, {}, display);
    assert.deepEqual((await app.ask("open")).needsRestart, [false, false, false, true, true]);

    assert.equal((await app.ask("switch 1")).selection.software, true);
    assert.equal(await app.drawsOn(), SOFTWARE.id);
    for (const [index, code] of [[2, "unavailable"], [4, "needs-restart"], [9, "unavailable"]]) {
      assert.equal((await app.ask(`switch ${index}`)).error, code);
      assert.equal(await app.drawsOn(), SOFTWARE.id);
    }
    await app.ask("switch 0");
    assert.equal(await app.drawsOn(), DISCRETE.id);
    await app.expectCleanEnd();
  },
);

systemTest("where a window takes only one swapchain, only a switch opens another", async () => {
  await using display = await startDisplay();
  // One driver, so that each card knows of the other's swapchain.
  const cards = [DISCRETE, INTEGRATED].map((gpu) => ({ ...gpu, oneSwapchain: true }));
  using machine = await pretendMachine(cards);
  await using app = drive(machine, {}, display);
  await app.ask("open");
  machine.lose(DISCRETE);
  const { change, windows } = await app.ask("recover");
  assert.deepEqual([change, windows, await app.drawsOn()], [undefined, 1, DISCRETE.id]);
  const switched = await app.ask("switch 1");
  assert.deepEqual([switched.windows, await app.drawsOn()], [2, INTEGRATED.id]);
});

systemTest("recovery and switching work on Wayland", async () => {
  await using display = await startDisplay({ wayland: true, width: 320, height: 240 });
  using machine = await pretendMachine(DISCRETE, INTEGRATED);
  await using app = drive(machine, {}, display);
  await app.ask("open");
  machine.lose(DISCRETE);
  await app.ask("recover");
  assert.equal(await app.drawsOn(), DISCRETE.id);
  await app.ask("switch 1");
  assert.equal(await app.drawsOn(), INTEGRATED.id);
  await app.expectCleanEnd();
});
