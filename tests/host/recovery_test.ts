import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { assertImagesMatch, compareImages } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { runDeno, waitFor } from "../support/process.ts";
import { DISCRETE, INTEGRATED, pretendMachine, SOFTWARE } from "../support/stand_in/mod.ts";
import {
  assertFails,
  coverage,
  drawn,
  gantry,
  Puppet,
  showsTriangles,
  SMALL,
  startGantry,
} from "./harness.ts";

const HEADLESS = ["--headless", "--frames", "3", ...SMALL];

systemTest("a loss in the first upload, mid-run or during recovery changes nothing", async () => {
  using machine = await pretendMachine(DISCRETE);
  const args = [...HEADLESS, "--scene", "cubes", "--count", "100"];
  const { env } = machine;
  const { image: before } = await drawn(args, { env });
  // Submit 1 proves the device; then come the frames, and last the screenshot.
  for (const loseAtSubmits of [[2], [4], [3, 4]]) {
    machine.plugIn(0, { ...DISCRETE, loseAtSubmits });
    machine.clearLog();
    const { report, image, stderr } = await drawn(args, { env });
    assert.equal(machine.log({ event: "lost" }).length, loseAtSubmits.length);
    assert.deepEqual([report.frames, report.recoveries], [3, 1], `${loseAtSubmits}`);
    assert.match(stderr, /was lost; recovered on GeForce/);
    assertImagesMatch(image, before);
  }
});

systemTest("a GPU that is gone for good is replaced, unless that is forbidden", async () => {
  const attempt = async <T>(run: (env: Record<string, string>) => Promise<T>): Promise<T> => {
    using machine = await pretendMachine(
      { ...DISCRETE, loseAtSubmits: [3], loseForGood: true },
      SOFTWARE,
    );
    return await run(machine.env);
  };
  const { report, image, stderr } = await attempt((env) => drawn(HEADLESS, { env }));
  assert.deepEqual([report.frames, report.recoveries, report.selection.software], [3, 1, true]);
  assert.match(stderr, /RTX 4090 cannot be used any more.*Moved to Software.*CPU is rendering/s);
  assert.ok(showsTriangles(image));
  const specific = await attempt((env) => gantry([...HEADLESS, "--gpu", "name:RTX"], { env }));
  assertFails(specific, 1, /no other is substituted/);
  const strict = await attempt((env) => gantry([...HEADLESS, "--no-software"], { env }));
  assertFails(strict, 1, /cannot be used any more.*Software Rasteriser/s);
});

systemTest("direct users get an event and a new device, and old handles are lost", async () => {
  using machine = await pretendMachine({ ...DISCRETE, loseAtSubmits: [2] });
  const { stdout, stderr } = await runDeno("tests/host/fixtures/direct.ts", { env: machine.env });
  assert.deepEqual(
    JSON.parse(stdout || "null"),
    { cause: "lost", isNew: true, oldHandle: "device-lost", read: [1, 2, 3, 4], recoveries: 1 },
    stderr,
  );
});

systemTest("a window outlives faults of its surface and its device", async (t) => {
  await using display = await startDisplay({ width: 640, height: 480 });
  using machine = await pretendMachine(DISCRETE, INTEGRATED);
  await using puppet = new Puppet({}, { ...display.env, ...machine.env });
  const before = await puppet.picture();
  const window = await display.waitForWindow("RTX 4090");
  assert.ok(coverage(before).pixels > 3000);
  const showsAsBefore = () =>
    display.waitForScreenshot(
      (shot) => shot.width === before.width && compareImages(shot, before).differingPixels === 0,
      window,
    );

  await t.step("an outdated, lost or timed-out surface needs no recovery", async () => {
    for (const call of ["acquire", "present"] as const) {
      for (const fault of ["outdated", "lost", "timeout"] as const) {
        if (call === "present" && fault === "timeout") continue;
        machine.clearLog();
        machine.faultSurface(DISCRETE, call, fault, 2);
        await puppet.ask("frames", 5);
        assert.equal(machine.log({ event: `${call}-fault` }).length, 2, `${fault} at ${call}`);
      }
    }
    await puppet.settled(0);
    await showsAsBefore();
  });

  await t.step("a loss mid-run or during resizes returns to the same adapter", async () => {
    machine.lose(DISCRETE);
    await puppet.settled(1);
    await showsAsBefore();
    const storm = puppet.ask("storm", 20);
    machine.lose(DISCRETE);
    await storm;
    await puppet.ask("resize", 160, 120);
    assert.equal((await puppet.settled(2)).adapter, DISCRETE.name);
    await showsAsBefore();
  });

  await t.step("the third loss within a minute moves on, in the same window", async () => {
    machine.lose(DISCRETE);
    const { adapter, events } = await puppet.settled(3);
    assert.equal(adapter, INTEGRATED.name);
    assert.match(events[2], /^lost: .*three times within a minute.*Moved to Iris/);
    assert.equal(await display.waitForWindow("Gantry.*Iris"), window);
    await showsAsBefore();
    await puppet.finish();
  });
});

systemTest("a switch moves the scene, and a failed one leaves it where it was", async () => {
  await using display = await startDisplay({ width: 640, height: 480 });
  // A driver that allows a window one swapchain makes each new device take a new window.
  const oneSwapchain = true;
  using machine = await pretendMachine(
    { ...DISCRETE, oneSwapchain },
    { ...INTEGRATED, oneSwapchain },
    { ...SOFTWARE, failAt: "device" },
  );
  await using puppet = new Puppet({}, { ...display.env, ...machine.env });
  const before = await puppet.picture();
  assert.equal((await puppet.ask("switchTo", SOFTWARE.name)).code, "unavailable");
  assert.equal((await puppet.ask("switchTo", "no such GPU")).code, "bad-config");
  assert.equal((await puppet.settled(0)).adapter, DISCRETE.name);
  for (const gpu of [INTEGRATED, DISCRETE]) {
    assert.equal(await puppet.ask("switchTo", gpu.name), null);
    assert.equal((await puppet.settled(0)).events.at(-1), `switched: Switched to ${gpu.name}.`);
  }
  assert.deepEqual(machine.drew("present"), ["discrete", "integrated", "discrete"]);
  machine.lose(DISCRETE);
  await puppet.settled(1);
  const shown = await display.xdotool("search", "--onlyvisible", "--name", "Gantry|Opening");
  assert.match(shown, /^\d+$/, "one window is left");
  const middle = (image: typeof before) => coverage(image, 0, 0, 1, 0.4).pixels;
  await display.waitForScreenshot((shot) => middle(shot) === middle(before), shown);
  await puppet.finish();
});

systemTest("a surface that never works again ends with a message", async () => {
  await using display = await startDisplay({ width: 640, height: 480 });
  using machine = await pretendMachine(DISCRETE);
  // Without vsync it goes on drawing a still picture.
  const env = { ...display.env, ...machine.env };
  await using child = startGantry([...SMALL, "--no-vsync"], { env });
  await waitFor("a frame", () => machine.drew("present").length > 0);
  machine.faultSurface(DISCRETE, "acquire", "lost", 1e6);
  assertFails(await child.result(), 1, /RTX 4090 cannot be used any more/);
});

systemTest("a window on Wayland recovers from a loss", async () => {
  await using display = await startDisplay({ width: 640, height: 480, wayland: true });
  using machine = await pretendMachine(DISCRETE);
  await using puppet = new Puppet({}, { ...display.env, ...machine.env });
  const before = await puppet.picture();
  machine.lose(DISCRETE);
  await puppet.settled(1);
  assertImagesMatch(await puppet.picture(), before);
  await puppet.finish();
});
