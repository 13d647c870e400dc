import { assert } from "../support/assert.ts";
import { type Display, startDisplay } from "../support/display.ts";
import { assertPixel, type Image, isNear, pixelAt } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { type Child, runDeno, spawnDeno } from "../support/process.ts";
import { DISCRETE, INTEGRATED, pretendMachine, RADEON } from "../support/stand_in/mod.ts";

const PATIENT = { GANTRY_DRIVER_TIMEOUT_MS: "30000" };

async function closeCleanly(display: Display, window: string, child: Child): Promise<void> {
  await display.clickClose(window);
  const { status, stderr } = await child.result();
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
}

systemTest("the compute example counts primes on the best GPU, with no display", async () => {
  using machine = await pretendMachine(INTEGRATED, DISCRETE);
  const { status, stdout, stderr } = await runDeno("examples/headless_compute.ts", {
    env: { ...machine.env, ...PATIENT },
  });
  assert.equal(status, 0, stderr);
  assert.match(stdout, /GeForce RTX 4090[^]*\n78498 primes below 1000000\n$/);
  assert.deepEqual(machine.drew(), [DISCRETE.id]);
});

systemTest("the raw WebGPU example draws its triangle, and follows a resize", async () => {
  await using display = await startDisplay({ windowManager: true });
  await using child = spawnDeno("examples/raw_webgpu.ts", { env: { ...display.env, ...PATIENT } });
  const window = await display.waitForWindow("^Raw WebGPU$");
  const [orange, navy] = [[255, 153, 0], [0, 0, 51]];
  for (const [width, height] of [[800, 600], [400, 500]]) {
    await display.xdotool("windowsize", window, width, height);
    // The triangle's base runs from 20% to 80% of the width, 80% of the way down.
    const image = await display.waitForScreenshot(
      (image) =>
        image.width === width && isNear(pixelAt(image, width * 0.23, height * 0.78), orange),
      window,
    );
    assertPixel(image, width * 0.77, height * 0.78, orange);
    assertPixel(image, width * 0.83, height * 0.78, navy);
    assertPixel(image, width / 2, height * 0.82, navy);
  }
  await closeCleanly(display, window, child);
});

systemTest("three.js draws in a Gantry window on the pinned GPU, and on no other", async () => {
  // The GeForce is neither the first to be listed nor the one that ranking would choose.
  using machine = await pretendMachine(INTEGRATED, RADEON, DISCRETE);
  await using display = await startDisplay({ windowManager: true });
  await using child = spawnDeno("examples/three.ts", {
    args: ["10de:2684:vulkan"],
    env: { ...machine.env, ...display.env, ...PATIENT },
  });
  await child.waitForLine(DISCRETE.name);
  const window = await display.waitForWindow("^three.js$");
  const showsGold = (image: Image) => {
    const [red, green, blue] = pixelAt(image, image.width / 2, image.height / 2);
    return red > green && green > blue + 30;
  };
  for (const [width, height] of [[800, 600], [500, 300]]) {
    await display.xdotool("windowsize", window, width, height);
    // Before three has followed the resize, the cube's centre is below the smaller window.
    const image = await display.waitForScreenshot((i) => i.width === width && showsGold(i), window);
    // The colour goes through a half-float buffer and back to sRGB.
    assertPixel(image, 5, 5, [0x0d, 0x17, 0x24], 1);
  }
  await closeCleanly(display, window, child);
  assert.deepEqual([machine.drew(), machine.drew("present")], [[DISCRETE.id], [DISCRETE.id]]);
});
