// Presenting by copy, on GPUs whose drivers crash if they are asked about a window.

import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { compareImages, type Image, isNear, pixelAt } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { spawnDeno, waitFor } from "../support/process.ts";
import { DISCRETE, INTEGRATED, pretendMachine, SOFTWARE } from "../support/stand_in/mod.ts";
import { coverage, gantry, Puppet, showsTriangles, SMALL, startGantry } from "./harness.ts";

const SCREEN = { width: 640, height: 480 };
const SERVER_GPU = { ...DISCRETE, crashAt: "surface" } as const;
const COPY = ["--present", "copy"];

systemTest("a GPU that cannot present", async (t) => {
  await using display = await startDisplay({ ...SCREEN, windowManager: true });
  using machine = await pretendMachine(SERVER_GPU, SOFTWARE);
  const env = { ...display.env, ...machine.env };

  await t.step("is passed over with advice, and listed as usable with the flag", async () => {
    const { stdout } = await gantry(["--list-gpus"], { env });
    assert.match(stdout, /^ +try +use --present copy/m);
    assert.match(stdout, /^Reason +SOFTWARE FALLBACK.*--present copy/ms);
    const copying = await gantry(["--list-gpus", ...COPY], { env });
    assert.match(copying.stdout, /^Choice +GeForce RTX 4090/m);
  });

  await t.step("draws through a resize, the panel and a drag, until Escape", async () => {
    machine.clearLog();
    await using child = startGantry([...SMALL, ...COPY], { env });
    const window = await display.waitForWindow("Gantry.*RTX 4090");
    const see = (ready: (shot: Image) => boolean) => display.waitForScreenshot(ready, window);
    await see(showsTriangles);
    // Rows of this width need padding.
    await display.xdotool("windowsize", window, 401, 300);
    const plain = await see((shot) => shot.width === 401 && showsTriangles(shot));
    await display.focus(window);
    await display.xdotool("key", "F1");
    await see((shot) => compareImages(shot, plain, 1).differingPixels > 50_000);
    await display.xdotool("key", "F1");
    await see(showsTriangles);
    await display.xdotool(
      ...["mousemove", "--window", window, 200, 150, "mousedown", 3],
      ...["mousemove", "--window", window, 280, 150, "mouseup", 3],
    );
    await see((shot) => coverage(shot).left > coverage(plain).left + 20);
    await display.xdotool("key", "Escape");
    const { status, stderr } = await child.result();
    assert.equal(status, 0, stderr);
    assert.deepEqual(machine.drew(), [DISCRETE.id]);
    for (const event of ["crash", "swapchain"]) assert.deepEqual(machine.log({ event }), []);
  });

  await t.step("may be one that only OpenGL reaches", async () => {
    const onlyOpenGl = { ...env, DENO_WEBGPU_BACKEND: "opengl" };
    await using _child = startGantry([...SMALL, ...COPY], { env: onlyOpenGl });
    await display.waitForScreenshot(
      showsTriangles,
      await display.waitForWindow("Gantry.*llvmpipe"),
    );
  });

  await t.step("shows raw WebGPU's only frame, stretched as a page would", async () => {
    await using child = spawnDeno("tests/host/fixtures/raw_copy.ts", { env });
    await child.waitForLine(/^presented/);
    assert.match(child.stdout, /^foreign window: invalid-argument$/m);
    const shot = await display.screenshot(await display.waitForWindow("Raw copy"));
    for (const [x, y] of [[0, 0], [101, 59]]) assert.ok(isNear(pixelAt(shot, x, y), [255, 102, 0]));
  });
});

/** Whether a screenshot has a picture somewhere in it, to the pixel. */
function contains(screen: Image, picture: Image): boolean {
  const matchesAt = (left: number, top: number): boolean => {
    for (let y = 0; y < picture.height; y++) {
      for (let x = 0; x < picture.width; x++) {
        if (!isNear(pixelAt(screen, left + x, top + y), pixelAt(picture, x, y), 0)) return false;
      }
    }
    return true;
  };
  const { left, top } = firstPixelOf(screen, pixelAt(picture, 0, 0));
  return left + picture.width <= screen.width && top + picture.height <= screen.height &&
    matchesAt(left, top);
}

/** Where the first pixel of a colour is. */
function firstPixelOf(image: Image, color: readonly number[]): { left: number; top: number } {
  const first = image.data.findIndex((_, at) =>
    at % 4 === 0 && [0, 1, 2].every((channel) => image.data[at + channel] === color[channel])
  );
  const pixel = Math.max(first, 0) / 4;
  return { left: pixel % image.width, top: Math.floor(pixel / image.width) };
}

for (const wayland of [false, true]) {
  systemTest(
    `copied frames outlast losses and a switch on ${wayland ? "Wayland" : "X11"}`,
    async () => {
      await using display = await startDisplay({ ...SCREEN, wayland });
      await display.movePointer(0, 0);
      using machine = await pretendMachine(SERVER_GPU, { ...INTEGRATED, crashAt: "surface" });
      await using puppet = new Puppet({ present: "copy" }, { ...display.env, ...machine.env });
      const showsItsPicture = () =>
        waitFor(
          "the picture",
          async () => contains(await display.screenshot(), await puppet.picture()),
        );
      await showsItsPicture();

      await puppet.ask("storm", 10);
      await puppet.ask("resize", 131, 97);
      await waitFor("the size", async () => (await puppet.ask("status")).size === "131x97");
      for (const recoveries of [1, 2]) {
        machine.lose(DISCRETE);
        assert.equal((await puppet.settled(recoveries)).adapter, DISCRETE.name);
      }
      assert.equal(await puppet.ask("switchTo", INTEGRATED.name), null);
      await puppet.ask("resize", 160, 120);
      await waitFor("the size", async () => (await puppet.ask("status")).size === "160x120");
      await showsItsPicture();
      await puppet.finish();
      assert.deepEqual(machine.drew(), [DISCRETE.id, INTEGRATED.id]);
    },
  );
}

systemTest("a loss at any submission of a copied frame is recovered", async () => {
  await using display = await startDisplay(SCREEN);
  using machine = await pretendMachine(SERVER_GPU);
  const env = { ...display.env, ...machine.env };
  // A frame submits its drawing, then the copy, then nothing, to hear of a loss before it waits.
  for (const submit of [10, 11, 12]) {
    machine.plugIn(0, { ...SERVER_GPU, loseAtSubmits: [submit] });
    const args = [...COPY, "--size", "64x64", "--frames", "8", "--json"];
    const { status, stdout, stderr } = await gantry(args, { env });
    assert.equal(status, 0, stderr);
    assert.equal(JSON.parse(stdout).recoveries, 1);
  }
});
