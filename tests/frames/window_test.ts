/** Drawing on demand and reading frames in a real window, and the example that writes a video. */

import { delimiter, join } from "node:path";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { type Image, isNear, pixelAt } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { runDeno, spawnDeno, temporaryFolder } from "../support/process.ts";

const TOOL = "tests/frames/fixtures/tool.ts";
const shows = (color: number[]) => (image: Image) =>
  isNear(pixelAt(image, 4, 4), [0, 0, 255]) && isNear(pixelAt(image, image.width - 1, 40), color);
const rest = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

systemTest(
  "a still window sleeps, and draws for a key, a new size and when uncovered",
  async () => {
    await using display = await startDisplay({ width: 320, height: 240 });
    await using tool = spawnDeno(TOOL, { env: display.env });
    const window = await display.waitForWindow("^Tool$");
    await tool.waitForLine("frame 96 255,0,0,255");
    await display.waitForScreenshot(shows([255, 0, 0]), window);
    await display.focus(window);
    await display.xdotool("keydown", "space");
    await tool.waitForLine("frame 96 0,255,0,255");
    await display.xdotool("keyup", "space", "windowsize", window, 120, 64);
    await tool.waitForLine("frame 120 0,255,0,255");
    await rest(1000);
    // Off the screen a window loses its picture, and nothing but an exposure says so.
    await display.xdotool(
      "windowmove",
      "--sync",
      window,
      300,
      0,
      "windowmove",
      "--sync",
      window,
      9,
      9,
    );
    await display.waitForScreenshot(shows([0, 255, 0]), window);
    await display.xdotool("key", "Escape");

    const { status, stdout, stderr } = await tool.result();
    assert.equal(status, 0, stderr);
    assert.match(stdout, /^leaks 0$/m);
    const { frames, turns, ms } = JSON.parse(stdout.match(/^{.*/m)![0]);
    assert.ok(frames <= 10, `${frames} frames`);
    // Each frame or event is followed by five short sleeps, and then each lasts 100 ms.
    assert.ok(turns < 150 + ms / 50, `${turns} turns in ${ms} ms`);
  },
);

systemTest("on Wayland a still window draws again after a long sleep", async () => {
  await using display = await startDisplay({ width: 320, height: 240, wayland: true });
  await using tool = spawnDeno(TOOL, { env: display.env });
  await tool.waitForLine("frame 96 255,0,0,255");
  await rest(600);
  await display.xdotool("keydown", "space");
  await tool.waitForLine("frame 96 0,255,0,255");
  await display.xdotool("keyup", "space", "key", "Escape");
  const { stdout } = await tool.result();
  const { turns, ms } = JSON.parse(stdout.match(/^{.*/m)![0]);
  assert.ok(turns < 150 + ms / 50, `${turns} turns in ${ms} ms`);
});

systemTest("the video example pipes whole frames to ffmpeg, here a stand-in", async () => {
  using folder = temporaryFolder();
  const script = '#!/bin/sh\necho "$@"\nwc -c\n';
  Deno.writeTextFileSync(join(folder.path, "ffmpeg"), script, { mode: 0o755 });
  const env = { PATH: folder.path + delimiter + Deno.env.get("PATH") };
  const { status, stdout, stderr } = await runDeno("examples/video.ts", { env });
  assert.equal(status, 0, stderr);
  const [args, bytes] = stdout.trim().split("\n");
  assert.match(args, /-pix_fmt rgba -s 640x360 -r 30 -i - .* file:box.mp4$/);
  assert.equal(Number(bytes), 60 * 640 * 360 * 4);
});
