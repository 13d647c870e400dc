// What real desktops and laptops ask of selection.

import { Puppet } from "../host/harness.ts";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import { DISCRETE, type Gpu, INTEGRATED, pretendMachine } from "../support/stand_in/mod.ts";
import { attempt, expectDrawnBy, list } from "./harness.ts";

const SCREEN = { width: 320, height: 240 };

systemTest("one passing fault, on any trial frame, rejects no GPU", async () => {
  await using display = await startDisplay(SCREEN);
  const faults: Gpu["passingFault"][] = [
    { call: "swapchain", turn: 1, fault: "lost" },
    { call: "acquire", turn: 2, fault: "outdated" },
    { call: "acquire", turn: 4, fault: "lost" },
    { call: "acquire", turn: 7, fault: "outdated" },
    { call: "present", turn: 1, fault: "lost" },
    { call: "present", turn: 6, fault: "lost" },
  ];
  const gpus = faults.map((passingFault, at) => ({
    ...DISCRETE,
    id: `card${at}`,
    deviceId: at + 1,
    passingFault,
  }));
  using machine = await pretendMachine(gpus.slice(0, 3), gpus.slice(3));
  const { adapters } = await list(machine, [], { display });
  assert.deepEqual(adapters.map(({ rejections }) => rejections), gpus.map(() => []));
  for (const { id, passingFault } of gpus) {
    assert.equal(machine.log({ gpu: id, event: `${passingFault!.call}-fault` }).length, 1, id);
  }
  // The fault comes again when the real window is confirmed.
  await expectDrawnBy(gpus[0], machine, [], { display });
  assert.equal(machine.log({ role: "app", event: "swapchain-fault" }).length, 1);
});

systemTest("one loss while the trial waits for its frame rejects no GPU", async () => {
  using machine = await pretendMachine(DISCRETE, INTEGRATED);
  machine.loseInTrialWait(DISCRETE);
  await expectDrawnBy(DISCRETE, machine);
  assert.equal(machine.log({ role: "survey", event: "lost" }).length, 1);
});

systemTest("with no Vulkan driver, X11 and Wayland both say how to get one", async () => {
  using machine = await pretendMachine();
  for (const wayland of [false, true]) {
    await using display = await startDisplay({ ...SCREEN, wayland });
    const env = { DENO_WEBGPU_BACKEND: undefined };
    const { status, stderr } = await attempt(machine, [], { display, env });
    assert.equal(status, 1, stderr);
    assert.match(stderr, /cannot-present: Deno cannot present to a window through OpenGL$/m);
    assert.match(stderr, /To get a graphics driver: .*install/);
  }
});

systemTest("--no-switching leaves the other GPU's driver alone", async (t) => {
  await using display = await startDisplay({ ...SCREEN, wayland: true });
  using machine = await pretendMachine(DISCRETE, INTEGRATED);
  const flags = ["--gpu", "low-power", "--no-switching"];
  const loadsOfDiscrete = (role?: "app") =>
    machine.log({ gpu: DISCRETE.id, event: "load", ...role && { role } }).length;

  await t.step("in the program on a first run, and everywhere on later ones", async () => {
    await expectDrawnBy(INTEGRATED, machine, flags, { display });
    assert.equal(loadsOfDiscrete("app"), 0);
    await expectDrawnBy(INTEGRATED, machine, flags, { display });
    assert.equal(loadsOfDiscrete(), 0);
    assert.deepEqual(machine.log({ role: "survey" }), []);
  });

  await t.step("also when a run on the other GPU filled the cache", async () => {
    await expectDrawnBy(DISCRETE, machine);
    await expectDrawnBy(INTEGRATED, machine, flags);
    assert.equal(loadsOfDiscrete(), 0);
  });

  const options = { gpu: "low-power", headless: true };
  await t.step("recovery stays on that driver", async () => {
    machine.clearLog();
    await using puppet = new Puppet({ ...options, allowSwitching: false }, {
      ...machine.env,
      GANTRY_DRIVER_TIMEOUT_MS: "30000",
    });
    assert.equal((await puppet.ask("switchTo", DISCRETE.name)).code, "needs-restart");
    machine.lose(INTEGRATED);
    assert.equal((await puppet.settled(1)).adapter, INTEGRATED.name);
    await puppet.finish();
    assert.equal(loadsOfDiscrete(), 0);
  });

  await t.step("a later run without the flag can switch again", async () => {
    await using puppet = new Puppet(options, { ...machine.env, GANTRY_DRIVER_TIMEOUT_MS: "30000" });
    assert.equal(await puppet.ask("switchTo", DISCRETE.name), null);
    await puppet.finish();
  });
});
