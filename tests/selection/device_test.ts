/** `openDevice` as raw WebGPU code meets it. */

import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, runTool, waitFor } from "../support/process.ts";
import { DISCRETE, pretendMachine } from "../support/stand_in/mod.ts";
import { finish, start } from "./harness.ts";

const program = "tests/selection/fixtures/raw_window.ts";

systemTest("a program that disposes of its device and window ends cleanly", async () => {
  await using display = await startDisplay({ width: 400, height: 300 });
  using machine = await pretendMachine(DISCRETE);
  const { status, stderr } = await finish(machine, ["--once"], { display, program });
  assert.deepEqual([status, machine.drew("present")], [0, [DISCRETE.id]], stderr);
});

systemTest("the canvas fills its window after a resize and after surface faults", async () => {
  await using display = await startDisplay({ width: 400, height: 300 });
  using machine = await pretendMachine(DISCRETE);
  await using _app = start(machine, [], { display, program });
  const window = await display.waitForWindow("Raw WebGPU");
  await display.xdotool("windowmove", window, 0, 0, "windowsize", "--sync", window, 200, 120);
  await display.waitForScreenshot(
    ({ width, data }) => width === 200 && data.subarray(-4).join() === "0,255,0,255",
    window,
  );

  for (const call of ["acquire", "present"] as const) {
    for (const fault of ["outdated", "lost"] as const) {
      machine.clearLog();
      machine.faultSurface(DISCRETE, call, fault);
      await waitFor(
        `a frame after ${call} was ${fault}`,
        () => /-fault,.*,present,/.test(machine.log().map(({ event }) => event).join()),
      );
    }
  }
});

systemTest(
  "the entry point loads nothing of the interface, the scene or the renderer",
  async () => {
    const args = ["info", "--json", "host/device.ts"];
    const { modules } = JSON.parse(await runTool(Deno.execPath(), { args, cwd: ROOT }));
    const folders = modules.flatMap(({ local }: { local?: string }) =>
      local?.startsWith(ROOT) ? [local.slice(ROOT.length).split(/[\\/]/)[0]] : []
    );
    assert.deepEqual([...new Set(folders)].sort(), ["host", "platform", "select"]);
  },
);
