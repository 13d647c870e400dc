/** The examples with passes of their own, in a window, before and after a device loss. */

import { level, linear } from "../renderer/stage.ts";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { type Image, isNear, pixelAt, type Rgba } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { spawnDeno } from "../support/process.ts";
import { DISCRETE, pretendMachine } from "../support/stand_in/mod.ts";

type WaitForPicture = (isReady: (image: Image) => boolean) => Promise<Image>;

/** Checks an example's window, and again once it has lost its device and been resized. */
async function runThroughLoss(
  example: string,
  title: string,
  check: (waitForPicture: WaitForPicture) => Promise<unknown>,
) {
  using machine = await pretendMachine(DISCRETE);
  await using display = await startDisplay({ windowManager: true });
  await using child = spawnDeno(example, {
    env: { ...machine.env, ...display.env, GANTRY_DRIVER_TIMEOUT_MS: "30000" },
    // A CPU draws 200,000 particles slowly, above all beside other tests.
    timeoutMs: 180_000,
  });
  const window = await display.waitForWindow(`^${title}$`);
  const checkAt = async (width: number, height: number) => {
    await display.xdotool("windowsize", window, width, height);
    await check((isReady) =>
      display.waitForScreenshot((image) => image.width === width && isReady(image), window)
    );
  };
  await checkAt(320, 180);
  machine.lose(DISCRETE);
  await child.waitForLine("was lost; recovered on");
  // A new size proves that the picture is the new device's.
  await checkAt(384, 216);
  await display.clickClose(window);
  const { status, stderr } = await child.result();
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(stderr, /warning|error/i);
}

/** The pixels of a part of an image, whose edges are given as fractions of it. */
function pixelsIn(image: Image, left: number, top: number, right: number, bottom: number) {
  const pixels: Rgba[] = [];
  for (let y = Math.ceil(top * image.height); y < bottom * image.height; y++) {
    for (let x = Math.ceil(left * image.width); x < right * image.width; x++) {
      pixels.push(pixelAt(image, x, y));
    }
  }
  return pixels;
}

const shareOf = (pixels: Rgba[], test: (pixel: Rgba) => boolean) =>
  pixels.filter(test).length / pixels.length;

systemTest(
  "particles pass before and behind a ball, over a moving sea, through a loss",
  async () => {
    const isParticle = ([red, , blue]: Rgba) => red > blue + 40;
    const isStone = ([red, , blue]: Rgba) => red > 150 && Math.abs(red - blue) < 25;
    const sea = (image: Image) => pixelsIn(image, 0, 0.85, 1, 1);
    // The far side of the ring runs behind the ball's upper half, and the near side below it.
    const showsRing = (image: Image) =>
      shareOf(pixelsIn(image, 0.4, 0.6, 0.6, 0.68), isParticle) > 0.5 &&
      shareOf(pixelsIn(image, 0.33, 0.35, 0.39, 0.39), isParticle) > 0.3 &&
      shareOf(pixelsIn(image, 0.46, 0.33, 0.54, 0.39), isStone) > 0.95 &&
      shareOf(sea(image), ([red, , blue]) => blue > red + 10 && blue > 80) > 0.9;
    await runThroughLoss("examples/particles.ts", "Particles", async (waitForPicture) => {
      const first = await waitForPicture(showsRing);
      await waitForPicture((image) => showsRing(image) && `${sea(image)}` !== `${sea(first)}`);
    });
  },
);

systemTest("the post effect inks outlines and darkens corners, through a loss", async () => {
  const paper = [0xf4, 0xec, 0xd8].map(linear);
  const showsEffect = (image: Image) => {
    const { width, height } = image;
    const hasVignette = [[0, 0], [width / 2, 2], [width - 1, height - 1]].every(([x, y]) => {
      const kept = 1 - ((x + 0.5) / width - 0.5) ** 2 - ((y + 0.5) / height - 0.5) ** 2;
      // The picture is rounded to 8 bits before the effect, and again after it.
      return isNear(pixelAt(image, x, y), paper.map((part) => level(part * kept)), 2);
    });
    const ink = shareOf(pixelsIn(image, 0, 0, 1, 1), (pixel) => isNear(pixel, [0, 0, 0]));
    return hasVignette && ink > 0.01 && ink < 0.15;
  };
  await runThroughLoss("examples/post_effect.ts", "Post effect", (wait) => wait(showsEffect));
});
