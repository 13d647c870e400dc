/** Recovery with scenes that fill the GPU, and with losses and mistakes at the worst moments. */

import { assert } from "../support/assert.ts";
import { type Display, startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import { type Child, spawnDeno } from "../support/process.ts";
import {
  DISCRETE,
  INTEGRATED,
  type Machine,
  pretendMachine,
  SOFTWARE,
} from "../support/stand_in/mod.ts";

const SCREEN = { width: 320, height: 240 };
const MB = 2 ** 20;

function start(machine: Machine, display: Display | undefined, ...args: string[]): Child {
  return spawnDeno("tests/host/fixtures/ordeals.ts", {
    args: [machine.folder, ...args],
    env: { ...display?.env, ...machine.env },
    // Reading /proc needs it.
    permissions: ["all"],
  });
}

async function undergo(machine: Machine, display: Display | undefined, ...args: string[]) {
  machine.clearLog();
  await using child = start(machine, display, ...args);
  const { status, stdout, stderr } = await child.result();
  assert.equal(status, 0, `${args}: ${stderr}`);
  return JSON.parse(stdout);
}

systemTest("a scene that fills 70% of the GPU survives repeated losses on it", async () => {
  await using display = await startDisplay(SCREEN);
  using machine = await pretendMachine({ ...DISCRETE, memoryCapMb: 400 }, SOFTWARE);
  const anywhere = ["submit", "just after a read"];
  const inAWindow = ["acquire", "present", "wait", ...anywhere];
  for (const [where, causes] of [[display, inAWindow], [undefined, anywhere]] as const) {
    const { megabytes, kept: _, ...seen } = await undergo(machine, where, "losses", causes.join());
    assert.deepEqual(seen, {
      recoveries: causes.length,
      software: false,
      same: true,
      // The old device had gone before the new one opened.
      devicesOnRecovery: causes.map(() => 1),
    });
    assert.ok(megabytes[0] >= 280);
    assert.deepEqual(megabytes, new Array(causes.length + 1).fill(megabytes[0]));
  }
});

systemTest("a switch leaves nothing on the GPU that it left", async () => {
  await using display = await startDisplay(SCREEN);
  using machine = await pretendMachine(DISCRETE, INTEGRATED);
  assert.deepEqual(await undergo(machine, display, "switches"), { left: [0, 0], devices: 1 });
});

systemTest("what does not fit is refused with its size, and what was there stays", async () => {
  using machine = await pretendMachine({ ...DISCRETE, memoryCapMb: 200 }, SOFTWARE);
  const { refused, ...rest } = await undergo(machine, undefined, "too much");
  assert.deepEqual(rest, {
    recoveries: 0,
    software: false,
    stayed: true,
    shrank: true,
    fitsAlone: "ok",
  });
  const [textures, meshes, grown] = refused;
  for (const { code, message, bytesNeeded } of refused) {
    assert.equal(code, "out-of-memory");
    assert.ok(message.includes(`${Math.ceil(bytesNeeded / MB)} MB`), message);
  }
  // The renderer's own buffers and textures come on top of the scene's.
  for (const { bytesNeeded } of [textures, grown]) {
    assert.ok(bytesNeeded >= 300 * MB && bytesNeeded < 310 * MB, `${bytesNeeded / MB} MB`);
  }
  assert.ok(meshes.bytesNeeded >= 32 * 9 * 200_000 * 4);
});

systemTest("data with no room to be staged goes in pieces, or is refused at no cost", async () => {
  using machine = await pretendMachine({ ...DISCRETE, memoryCapMb: 200 });
  const seen = await undergo(machine, undefined, "upload with no room");
  const { wordsAt, inPieces, refused, read, live } = seen;
  assert.deepEqual(inPieces, [...wordsAt, ...wordsAt]);
  assert.deepEqual([refused.code, refused.bytesNeeded], ["out-of-memory", 100 * MB]);
  assert.deepEqual({ read, live }, { read: [1, 2, 3, 4], live: 1 });
});

systemTest(
  "devices that wgpu gives up for lack of memory do not count against the GPU",
  async () => {
    using machine = await pretendMachine(DISCRETE, SOFTWARE);
    assert.deepEqual(await undergo(machine, undefined, "room taken meanwhile"), {
      recoveries: 4,
      software: false,
      codes: new Array(4).fill("out-of-memory"),
    });
  },
);

systemTest("a program with a window survives a loss inside any wait", async (t) => {
  await using display = await startDisplay(SCREEN);
  using machine = await pretendMachine(DISCRETE);
  const outcomes = {
    "panel": "ok",
    "screenshot": "ok",
    "readback": "device-lost",
    "just after the wait": "device-lost",
    "flush": "device-lost",
    "readback in a frame": "ok",
    "frames that present nothing": "ok",
  };
  for (const [wait, outcome] of Object.entries(outcomes)) {
    await t.step(wait, async () => {
      const seen = await undergo(machine, display, "loss in a wait", wait);
      assert.deepEqual(seen, { recoveries: 1, software: false, outcome, same: true });
    });
  }
  await t.step("on a raw device", async () => {
    assert.equal(await undergo(machine, display, "loss in a wait on a raw device"), "device-lost");
  });
  await t.step("replacing the scene and closing do not wait at all", async () => {
    assert.equal(await undergo(machine, undefined, "no wait"), 0);
  });
});

systemTest("a program's own error is what its user sees", async () => {
  await using display = await startDisplay(SCREEN);
  using machine = await pretendMachine(DISCRETE);
  for (const where of ["loop", "top level", "timer", "lost", "closed", "raw", "own surface"]) {
    await using child = start(machine, display, "own error", where);
    const { status, stderr } = await child.result();
    assert.match(stderr, /Uncaught.*my own mistake/, where);
    assert.doesNotMatch(stderr, /panicked/, where);
    assert.equal(status, 1, where);
  }
  assert.deepEqual(await undergo(machine, display, "handled error"), ["my own mistake", "ok"]);
});

systemTest("opening and closing in turn holds no more and more", async () => {
  await using display = await startDisplay(SCREEN);
  using machine = await pretendMachine(DISCRETE);
  for (const [where, kind] of [[display, "app"], [undefined, "app"], [display, "raw"]] as const) {
    const [, second, , , last] = await undergo(machine, where, "open and close", kind);
    assert.deepEqual(last, second);
    // The loop's own variable still holds the last turn's raw device while the next one opens.
    assert.equal(last.devices, kind === "raw" ? 2 : 1);
  }
  assert.ok(await undergo(machine, display, "closing") < 280, "the scene goes at once");
});

systemTest(
  "disposal frees a raw device's resources, though they are still referred to",
  async () => {
    await using display = await startDisplay(SCREEN);
    using machine = await pretendMachine(DISCRETE);
    for (const where of [display, undefined]) {
      const { freed } = await undergo(machine, where, "disposing of a raw device");
      assert.ok(freed >= 256, `${freed} MB were freed`);
    }
  },
);

systemTest("a disposed device is freed if that is safe, and its canvas does no harm", async () => {
  await using display = await startDisplay(SCREEN);
  using machine = await pretendMachine(DISCRETE);
  const freed = { "frame acquired": 1, "configured over a frame": 0, "window closed first": 0 };
  for (const [how, count] of Object.entries(freed)) {
    const { window, ...seen } = await undergo(machine, display, "after disposal", how);
    assert.deepEqual(seen, { reason: "destroyed", width: 64, givesFrame: false }, how);
    assert.match(window, /closed window/);
    assert.equal(machine.log({ role: "app", event: "device-destroyed" }).length, count, how);
  }
});
