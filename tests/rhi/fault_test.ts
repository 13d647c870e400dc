/** A driver that loses the device or the surface gives typed errors, and Deno never panics. */

import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import { spawnDeno } from "../support/process.ts";
import { DISCRETE, type Machine, pretendMachine } from "../support/stand_in/mod.ts";

/** A line is a step and its expected outcome; a function brings on a fault. */
async function play(
  env: Record<string, string>,
  script: (string | ((machine: Machine) => void))[],
) {
  using machine = await pretendMachine(DISCRETE);
  await using child = spawnDeno("tests/rhi/programs/faults.ts", {
    env: { ...env, ...machine.env },
  });
  for (const line of script) {
    if (typeof line === "function") line(machine);
    else {
      await child.send(line.split(":")[0]);
      assert.equal(await child.waitForLine(/^\w+: [a-z-]+$/), line);
    }
  }
  await child.send("end");
  const { status, stderr } = await child.result();
  assert.equal(status, 0, stderr);
}

const lose = (machine: Machine) => machine.lose(DISCRETE);

for (const step of ["flush", "readBuffer", "readTexture", "readTimestamps", "loop"]) {
  systemTest(
    `a loss during ${step} is reported`,
    () =>
      play({}, [
        "submit: ok",
        lose,
        `${step}: device-lost`,
        "lost: ok",
        "submit: device-lost",
        "close: ok",
      ]),
  );
}

systemTest("a loss during close is survived", () => play({}, ["submit: ok", lose, "close: ok"]));

systemTest("surface faults are typed, and the next frame works", async () => {
  await using display = await startDisplay({ width: 320, height: 240 });
  await play(display.env, [
    "open: ok",
    "frame: ok",
    (machine) => machine.faultSurface(DISCRETE, "acquire", "outdated"),
    "frame: surface-outdated",
    "frame: ok",
    (machine) => machine.faultSurface(DISCRETE, "acquire", "lost"),
    "frame: surface-outdated",
    "frame: ok",
    (machine) => machine.faultSurface(DISCRETE, "present", "outdated"),
    "frame: ok",
    "frame: ok",
    (machine) => machine.faultSurface(DISCRETE, "acquire", "lost", 30),
    ...new Array(29).fill("frame: surface-outdated"),
    "frame: surface-lost",
    "close: ok",
  ]);
});

systemTest("a loss with a frame acquired is survived to the end of the process", async () => {
  await using display = await startDisplay({ width: 320, height: 240 });
  await play(display.env, [
    "open: ok",
    "frame: ok",
    lose,
    "frame: device-lost",
    "lost: ok",
    "acquire: device-lost",
    "close: ok",
  ]);
});

systemTest("a loss met by present is survived, even if nothing is closed", async () => {
  await using display = await startDisplay({ width: 320, height: 240 });
  await play(display.env, [
    "open: ok",
    "acquire: ok",
    lose,
    "flush: device-lost",
    "present: device-lost",
  ]);
});

systemTest("a program may end with a frame acquired", async () => {
  await using display = await startDisplay({ width: 320, height: 240 });
  await play(display.env, ["open: ok", "acquire: ok"]);
});
