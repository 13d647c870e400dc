import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { type Image, isNear, pixelAt } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { waitFor } from "../support/process.ts";
import { ORANGE, Puppet } from "./puppet.ts";

const SCREEN = { width: 1024, height: 768 };

/** The box around a picture's orange pixels. Weston draws its pointer over some of them. */
function orangeArea(image: Image) {
  let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
  for (let y = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++) {
      if (!isNear(pixelAt(image, x, y), ORANGE)) continue;
      [left, top] = [Math.min(left, x), Math.min(top, y)];
      [right, bottom] = [Math.max(right, x + 1), y + 1];
    }
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

const shows = (width: number, height: number) => (image: Image) => {
  const area = orangeArea(image);
  return area.width === width && area.height === height;
};

systemTest("an X11 window presents through every change of state", async (t) => {
  await using display = await startDisplay({ ...SCREEN, windowManager: true });
  await using puppet = new Puppet(display.env, "state", "--present");
  const { system, state } = await puppet.next("open");
  assert.deepEqual([system, state], ["x11", {
    width: 320,
    height: 200,
    scale: 1,
    minimized: false,
  }]);
  const window = await display.waitForWindow("state");
  await display.waitForScreenshot(shows(320, 200));

  await t.step("resized by the user and by the program", async () => {
    await display.xdotool("windowsize", window, 501, 303);
    await puppet.next("resize", { width: 501, height: 303, scale: 1 });
    await display.waitForScreenshot(shows(501, 303));
    await puppet.call("state", "setSize", 400, 300);
    await puppet.next("resize", { width: 400, height: 300 });
    await display.waitForScreenshot(shows(400, 300));
  });

  await t.step("a size outside the limits is refused", async () => {
    for (const width of [0, -1, 1.5, 16385, null]) {
      assert.equal(await puppet.call("state", "setSize", width, 100), "invalid-argument");
    }
  });

  await t.step("minimised and restored", async () => {
    await display.xdotool("windowminimize", window);
    const minimized = await puppet.next("minimize");
    assert.deepEqual(minimized.state, { width: 0, height: 0, scale: 1, minimized: true });
    await display.xdotool("windowactivate", window);
    const restored = await puppet.next("restore");
    assert.deepEqual(restored.state, { width: 400, height: 300, scale: 1, minimized: false });
  });

  await t.step("fullscreen and back", async () => {
    await puppet.call("state", "setFullscreen", true);
    await puppet.next("resize", SCREEN);
    await display.waitForScreenshot(shows(SCREEN.width, SCREEN.height));
    await puppet.call("state", "setFullscreen", false);
    await puppet.next("resize", { width: 400, height: 300 });
  });

  await t.step("a title is only text", async () => {
    const title = "Gantry — %s “é” 日本";
    await puppet.call("state", "setTitle", title);
    await waitFor(
      "the title",
      async () => await display.xdotool("getwindowname", window) === title,
    );
  });

  await t.step("losing the X server ends with a message", async () => {
    await display.kill();
    const { status, stdout, stderr } = await puppet.child.result();
    assert.match(stderr, /^Lost the display: the X server .*\n$/m);
    assert.doesNotMatch(stderr, /XIO|panick| {4}at /);
    assert.match(stdout, /unloaded/);
    assert.equal(status, 1);
  });
});

systemTest("a hidden, fixed-size window on a desktop scaled to 150%", async () => {
  await using display = await startDisplay();
  const property = ["-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 144"];
  await display.tool("xprop", "-root", ...property);
  await using puppet = new Puppet(display.env, "shy", "--hidden", "--fixed");
  const { state } = await puppet.next("open");
  assert.deepEqual(state, { width: 320, height: 200, scale: 1.5, minimized: false });
  assert.equal(await display.findWindow("shy"), undefined);
  await puppet.call("shy", "show");
  const hints = await display.tool("xprop", "-id", await display.waitForWindow("shy"));
  assert.match(hints, /minimum size: 320 by 200\n.*maximum size: 320 by 200/);
});

for (const scale of [1, 2]) {
  systemTest(`a Wayland window works in physical pixels at scale ${scale}`, async (t) => {
    await using display = await startDisplay({ ...SCREEN, wayland: true, scale });
    await using puppet = new Puppet(display.env, "way", "--present");
    const { system, state } = await puppet.next("open");
    assert.deepEqual([system, state], ["wayland", {
      width: 320,
      height: 200,
      scale,
      minimized: false,
    }]);
    const corner = orangeArea(await display.waitForScreenshot(shows(320, 200)));

    await t.step("input", async () => {
      await display.movePointer(corner.x + 40, corner.y + 20);
      await display.xdotool("click", 1, "key", "q");
      const { x, y } = await puppet.next("mousedown", { button: "left" });
      assert.deepEqual([x, y], [40, 20]);
      await puppet.next("keydown", { code: "KeyQ", key: "q" });
    });

    await t.step("a long title, resize and fullscreen", async () => {
      await puppet.call("way", "setTitle", "語".repeat(5000));
      await puppet.call("way", "setSize", 200, 100);
      await puppet.next("resize", { width: 200, height: 100, scale });
      await display.waitForScreenshot(shows(200, 100));
      await puppet.call("way", "setFullscreen", true);
      await puppet.next("resize", { ...SCREEN, scale });
      await puppet.call("way", "setFullscreen", false);
      await puppet.next("resize", { width: 200, height: 100, scale });
    });

    await t.step("losing the compositor ends with a message", async () => {
      await display.kill();
      const { status, stderr } = await puppet.child.result();
      assert.match(stderr, /^Lost the display: the Wayland compositor .*\n$/m);
      assert.doesNotMatch(stderr, /panick| {4}at /);
      assert.equal(status, 1);
    });
  });
}

systemTest("a Wayland window gets its pixels on the coarser of two outputs", async () => {
  await using display = await startDisplay({ ...SCREEN, wayland: true, secondScale: 2 });
  await using puppet = new Puppet(display.env, "way", "--present");
  const { width, height } = await puppet.next("resize", { scale: 1 });
  assert.deepEqual([width, height], [320, 200]);
});

systemTest("losing the compositor under a minimised window does not hang", async () => {
  await using display = await startDisplay({ ...SCREEN, wayland: true });
  await using puppet = new Puppet(display.env, "way", "--present");
  await display.waitForScreenshot(shows(320, 200));
  // Presenting then waits for the compositor.
  await puppet.call("way", "minimize");
  await display.waitForScreenshot((image) => !shows(320, 200)(image));
  await display.kill();
  const { status, stderr } = await puppet.child.result();
  assert.match(stderr, /^Lost the display/m);
  assert.equal(status, 1);
});
