import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { boxFile, boxGlb, terrainGlb } from "../support/gltf.ts";
import { compareImages, type Image, isNear, pixelAt } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, runDeno, runTool, spawnDeno, temporaryFolder, waitFor } from "../support/process.ts";
import { DISCRETE, pretendMachine } from "../support/stand_in/mod.ts";
import {
  BACKGROUND,
  centreIs,
  coverage,
  drawn,
  gantry,
  Puppet,
  showsTriangles,
  SMALL,
  startGantry,
} from "./harness.ts";

const SCREEN = { width: 800, height: 600 };
const same = (a: Image, b: Image) => compareImages(a, b, 1).differingPixels === 0;

systemTest("the real window", async (t) => {
  await using display = await startDisplay({ ...SCREEN, windowManager: true });
  using machine = await pretendMachine(DISCRETE);
  const env = { ...display.env, ...machine.env };
  const presents = () => machine.log({ role: "app", event: "present" }).length;

  await t.step("shows the triangles through a resize and a minimise, until Escape", async () => {
    // Without vsync a still picture is drawn again, so only the minimise can stop the frames.
    await using child = startGantry([...SMALL, "--json", "--no-vsync"], { env });
    const window = await display.waitForWindow("Gantry.*RTX 4090");
    await display.waitForScreenshot(showsTriangles, window);
    await display.xdotool("windowsize", window, 400, 300);
    await display.waitForScreenshot((shot) => shot.height === 300 && showsTriangles(shot), window);

    await display.xdotool("windowminimize", window);
    await waitFor("frames to stop", async () => {
      const before = presents();
      await new Promise((resolve) => setTimeout(resolve, 300));
      return presents() === before;
    });
    const paused = presents();
    await display.xdotool("windowactivate", window);
    await waitFor("frames to resume", () => presents() > paused + 2);
    // While it slides back onto the screen, a window cannot be captured.
    await waitFor(
      "the picture",
      () => display.screenshot(window).then(showsTriangles, () => false),
    );

    await display.focus(window);
    await display.xdotool("key", "Escape");
    const { status, stdout, stderr } = await child.result();
    assert.equal(status, 0, stderr);
    assert.equal(JSON.parse(stdout).recoveries, 0);
  });

  await t.step("names a model in its title, and draws a still picture only once", async () => {
    using folder = temporaryFolder();
    Deno.writeFileSync(join(folder.path, "red.glb"), boxGlb());
    await using child = startGantry(["red.glb", ...SMALL], { env, cwd: folder.path });
    const window = await display.waitForWindow("^red.glb - Gantry - .*RTX 4090");
    const lit = await display.waitForScreenshot((shot) => centreIs(shot, 0), window);
    await waitFor("frames to stop", async () => {
      const before = presents();
      await new Promise((resolve) => setTimeout(resolve, 500));
      return presents() === before;
    });
    await display.focus(window);
    await display.xdotool("key", "n");
    await display.waitForScreenshot((shot) => !centreIs(shot, 0) && !same(shot, lit), window);
    await display.xdotool("key", "Escape");
    assert.equal((await child.result()).status, 0);
  });

  await t.step("closes by its button and by Ctrl-C", async () => {
    for (const way of ["button", "Ctrl-C"]) {
      await using child = startGantry(SMALL, { env });
      const window = await display.waitForWindow("Gantry");
      await display.waitForScreenshot(showsTriangles, window);
      if (way === "button") await display.clickClose(window);
      else child.kill("SIGINT");
      assert.equal((await child.result()).status, 0, way);
    }
  });

  await t.step("presents exactly the frames asked for", async () => {
    machine.clearLog();
    const { image, report } = await drawn([...SMALL, "--frames", "7", "--no-vsync"], { env });
    assert.deepEqual([report.frames, presents()], [7, 7]);
    assert.ok(showsTriangles(image));
  });

  await t.step("passes the self-test under the validation layer", async () => {
    const validated = { ...display.env, VK_INSTANCE_LAYERS: "VK_LAYER_KHRONOS_validation" };
    const { status, stdout, stderr } = await gantry(["--self-test", ...SMALL], { env: validated });
    assert.equal(status, 0, stderr);
    assert.match(stderr, /Self-test passed: 2 views/);
    assert.doesNotMatch(stdout + stderr, /VUID/);
  });

  await t.step("creates and uploads nothing in 99 frames after the first", async () => {
    const { stdout } = await runDeno("tests/host/fixtures/counts.ts", { env });
    const { first, last } = JSON.parse(stdout);
    assert.deepEqual(last.created, first.created);
    assert.deepEqual([last.created.renderPipeline, last.draws], [1, 200]);
    assert.equal(last.bytesWritten, first.bytesWritten);
  });

  await t.step("runs the example, a spinning model in at most 15 lines", async () => {
    const example = join(ROOT, "examples/spinning_model.ts");
    const model = join(machine.folder, "a.glb");
    assert.ok((await Deno.readTextFile(example)).trimEnd().split("\n").length <= 15);
    await Deno.writeFile(model, boxGlb());
    await using child = spawnDeno(example, { args: [model], env });
    const window = await display.waitForWindow("Spinning model");
    await display.xdotool("windowsize", window, 200, 150, "windowmove", window, 50, 50);
    const isRed = (shot: Image) => shot.width === 200 && centreIs(shot, 0);
    const first = await waitFor("a red box", async () => {
      // A window larger than the screen cannot be captured.
      const shot = await display.screenshot(window).catch(() => undefined);
      return shot && isRed(shot) && shot;
    });
    await display.waitForScreenshot((shot) => isRed(shot) && !same(shot, first), window);
    await display.clickClose(window);
    assert.equal((await child.result()).status, 0);
  });

  await t.step("ends with a message when the display goes", async () => {
    await using child = startGantry(SMALL, { env });
    await display.waitForScreenshot(showsTriangles, await display.waitForWindow("Gantry"));
    await display.kill();
    const { status, stderr } = await child.result();
    assert.equal(status, 1, stderr);
    assert.match(stderr, /display|X server/i);
    assert.doesNotMatch(stderr, /panicked|^\s+at /m);
  });
});

systemTest("the viewer", async (t) => {
  await using display = await startDisplay({ ...SCREEN, windowManager: true });
  using folder = temporaryFolder();
  const path = (name: string) => join(folder.path, name);
  const file = boxFile();
  const camera = file.add("cameras", { type: "perspective", perspective: { yfov: 1, znear: 0.1 } });
  file.root({ camera, translation: [0, 0, 5.5] });
  await Deno.writeFile(path("red.glb"), file.glb());
  await runTool("gcc", {
    args: [join(ROOT, "tests/window/fixtures/drop.c"), "-o", path("drop"), "-lX11"],
  });

  await using child = startGantry([path("red.glb"), "--size", "400x300"], { env: display.env });
  const window = await display.waitForWindow("Gantry");
  const see = (ready: (shot: Image) => boolean) => display.waitForScreenshot(ready, window);
  const framed = await see((shot) => centreIs(shot, 0));
  const box = coverage(framed);
  await display.focus(window);
  const drag = (button: number, dx: number) =>
    display.xdotool(
      ...["mousemove", "--window", window, 200, 150, "mousedown", button],
      ...["mousemove", "--window", window, 200 + dx, 150, "mouseup", button],
    );
  const reframe = async () => {
    await display.xdotool("key", "f");
    await see((shot) => same(shot, framed));
  };
  const drop = async (name: string, bytes: Uint8Array) => {
    await Deno.writeFile(path(name), bytes);
    await display.tool(path("drop"), window, `file://${path(name)}\r\n`);
  };

  await t.step("the mouse orbits, pans and zooms, and F frames the model again", async () => {
    await drag(1, 40);
    await see((shot) => centreIs(shot, 0) && !same(shot, framed));
    await reframe();
    await drag(3, 60);
    await see((shot) => coverage(shot).left > box.left + 40);
    await reframe();
    await display.xdotool("click", "--repeat", 3, "--delay", 1, 5);
    await see((shot) => coverage(shot).pixels < box.pixels / 2);
    await reframe();
  });

  await t.step("C looks through the model's camera", async () => {
    await display.xdotool("key", "c");
    // The near face is one metre wide and five away.
    const expected = 300 / (2 * Math.tan(0.5)) / 5;
    await see((shot) => {
      const { left, right } = coverage(shot, 0, 0.4, 1, 0.6);
      return Math.abs(right - left - expected) < 2;
    });
    await display.xdotool("key", "c");
  });

  await t.step("a dropped file opens, and a broken one leaves the model", async () => {
    await drop("green.glb", boxGlb([0.05, 0.8, 0.05, 1]));
    await see((shot) => centreIs(shot, 1));
    await drop("cut.glb", terrainGlb(100).subarray(0, 500));
    await child.waitForLine(/cut\.glb/);
    await drag(3, 30);
    await see((shot) => centreIs(shot, 1) && coverage(shot, 0, 0.4, 1, 0.6).left > box.left + 15);
    await display.xdotool("key", "Escape");
    assert.equal((await child.result()).status, 0);
  });
});

systemTest("a slow load shows its progress, and Escape ends it", async () => {
  await using display = await startDisplay({ ...SCREEN, windowManager: true });
  await using child = spawnDeno("tests/host/fixtures/endless_load.ts", { env: display.env });
  const window = await display.waitForWindow("Gantry");
  const hasBar = (shot: Image) =>
    coverage(shot).pixels > 1000 && isNear(pixelAt(shot, 1, 1), BACKGROUND, 1);
  await display.waitForScreenshot(hasBar, window);
  await display.focus(window);
  await display.xdotool("key", "Escape");
  const { status, stdout, stderr } = await child.result();
  assert.deepEqual([status, stdout], [0, "began: false\n"], stderr);
});

for (const wayland of [false, true]) {
  systemTest(`odd sizes keep running on ${wayland ? "Wayland" : "X11"}`, async () => {
    await using display = await startDisplay({ ...SCREEN, windowManager: !wayland, wayland });
    using machine = await pretendMachine({ ...DISCRETE, textureEdge: 8192 });
    await using puppet = new Puppet({}, { ...display.env, ...machine.env });
    const reach = (size: string) =>
      waitFor(size, async () => (await puppet.ask("status")).size === size);
    const before = await puppet.picture();
    await puppet.ask("storm", 40);
    for (const [width, height, size] of [[1, 1, "1x1"], [9000, 4, "8192x4"]] as const) {
      await puppet.ask("resize", width, height);
      await reach(size);
      await puppet.ask("frames", 2);
    }
    await puppet.ask("resize", 160, 120);
    await reach("160x120");
    await puppet.ask("fullscreen", true);
    await reach("800x600");
    await puppet.ask("fullscreen", false);
    await reach("160x120");
    await puppet.settled(0);
    assert.ok(same(await puppet.picture(), before));
    await puppet.finish();
  });
}

for (const vsync of [true, false]) {
  systemTest(`a minimised Wayland window rests and stays awake, with vsync ${vsync}`, async () => {
    await using display = await startDisplay({ ...SCREEN, wayland: true });
    await using puppet = new Puppet({ vsync }, display.env);
    const minimize = async () => {
      await puppet.ask("frames", 2);
      await puppet.ask("minimize");
      await waitFor("frames to stop", async () => await puppet.ask("framesWithin", 300) === 0);
    };
    await minimize();
    assert.ok(coverage(await puppet.picture()).pixels > 3000);
    await display.movePointer(5, 5);
    await display.xdotool("key", "super+Tab");
    await puppet.ask("frames", 5);
    await minimize();
    puppet.child.kill("SIGINT");
    const { status, stdout, stderr } = await puppet.child.result();
    assert.equal(status, 0, stderr);
    assert.match(stdout, /^leaks \[\]$/m);
  });
}
