import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { assertPixel, type Image, pixelAt } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { runDeno, spawnDeno } from "../support/process.ts";

systemTest("the compute example reads back the longest Collatz sequence", async () => {
  const stepsOf = (n: number): number => n === 1 ? 0 : 1 + stepsOf(n % 2 === 0 ? n / 2 : 3 * n + 1);
  const steps = Array.from({ length: 10_000 }, (_, index) => stepsOf(index + 1));
  const most = Math.max(...steps);
  const { status, stdout, stderr } = await runDeno("examples/compute.ts");
  assert.equal(status, 0, stderr);
  assert.equal(stdout, `${steps.indexOf(most) + 1} takes ${most} steps to reach 1.\n`);
});

/** Whether the middle row, which crosses the cube, has both of its texture's colours. */
function showsChecks(image: Image) {
  const row = Array.from({ length: image.width }, (_, x) => pixelAt(image, x, image.height / 2));
  const lit = row.filter(([red]) => red > 100);
  return lit.some(([, , blue]) => blue === 0) && lit.some(([red, , blue]) => red === blue);
}

systemTest("the cube example draws its texture, follows a resize and closes", async () => {
  await using display = await startDisplay({ width: 800, height: 600, windowManager: true });
  await using cube = spawnDeno("examples/textured_cube.ts", { env: display.env });
  const window = await display.waitForWindow("Textured cube");
  // Linear (0, 0.01, 0.05) in sRGB, give or take the driver's rounding.
  assertPixel(await display.waitForScreenshot(showsChecks, window), 5, 5, [0, 25, 63], 1);
  await display.xdotool("windowsize", window, 200, 150);
  await display.waitForScreenshot((image) => image.width === 200 && showsChecks(image), window);
  await display.clickClose(window);
  const { status, stderr } = await cube.result();
  assert.equal(status, 0, stderr);
});
