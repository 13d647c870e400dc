/** Plays examples/game.ts as a person does: by what the window shows. */

import source from "../../examples/game.ts" with { type: "text" };
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { type Image, isNear, pixelAt, type Rgba } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { spawnDeno, waitFor } from "../support/process.ts";

const WIDTH = 480;
const HEIGHT = 270;
/** Beside other tests, a CPU may draw only a frame a second. */
const PATIENCE_MS = 120_000;
/** The game turns by a radian for 400 pixels of the mouse, and its lens is 0.8 radians high. */
const MOUSE_PER_PIXEL = 400 * Math.tan(0.4) / (HEIGHT / 2);

/** The pixels that pass a test: how many there are, and their middle from the picture's centre. */
function patchOf(image: Image, test: (pixel: Rgba, x: number, y: number) => boolean) {
  const patch = { area: 0, x: 0, y: 0 };
  for (let y = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++) {
      if (!test(pixelAt(image, x, y), x, y)) continue;
      patch.area++;
      patch.x += (x - image.width / 2 - patch.x) / patch.area;
      patch.y += (y - image.height / 2 - patch.y) / patch.area;
    }
  }
  return patch;
}

const pinkGem = (image: Image) =>
  patchOf(image, ([red, green, blue]) => red > 170 && blue > green + 60 && red > blue + 10);
const scoreInk = (image: Image) =>
  patchOf(image, (pixel, x, y) => x < 170 && y > 24 && y < 58 && isNear(pixel, [255, 255, 255]));
/** The robot's orange body. */
const body = (image: Image) =>
  patchOf(image, ([red, green, blue], _, y) => y > HEIGHT / 2 && red > 2 * green && green > blue);
const isInReach = (image: Image) => isNear(pixelAt(image, WIDTH / 2, HEIGHT / 2), [0, 255, 0]);

Deno.test("the game is under 150 lines and imports only Gantry", () => {
  assert.ok(source.split("\n").length < 150);
  assert.deepEqual(new Set(source.match(/(?<=from ").*(?=")/g)), new Set(["@gantry/gantry"]));
});

systemTest("the game is played with keys, the mouse and a gamepad", async (t) => {
  await using display = await startDisplay({ windowManager: true });
  await using game = spawnDeno("tests/examples/fixtures/game_with_pad.ts", {
    env: { ...display.env, GANTRY_DRIVER_TIMEOUT_MS: "30000" },
    timeoutMs: 3 * PATIENCE_MS,
  });
  const window = await display.waitForWindow("^Gems$");
  await display.xdotool("windowsize", window, WIDTH, HEIGHT);
  await display.focus(window);
  const see = (isReady: (image: Image) => boolean) =>
    waitFor("the expected picture", async () => {
      const image = await display.screenshot(window);
      return image.width === WIDTH && isReady(image) && image;
    }, PATIENCE_MS);
  const start = await see((image) => pinkGem(image).area > 20 && scoreInk(image).area > 100);

  /** Turns until the sight is on the pink gem. Each turn shows before the next is made. */
  const aim = () =>
    waitFor("the gem under the sight", async () => {
      const gem = pinkGem(await display.screenshot(window));
      assert.ok(gem.area > 0, "the gem is out of sight");
      if (Math.hypot(gem.x, gem.y) < 4) return true;
      const move = [gem.x, gem.y].map((pixels) => Math.round(pixels * MOUSE_PER_PIXEL));
      await display.xdotool("mousemove_relative", "--", ...move);
      await see((image) => Math.hypot(pinkGem(image).x - gem.x, pinkGem(image).y - gem.y) > 1);
    }, PATIENCE_MS);

  await t.step("a robot stands on grass under a blue sky", () => {
    const [skyRed, , skyBlue] = pixelAt(start, WIDTH / 2, 2);
    const [grassRed, grassGreen] = pixelAt(start, WIDTH - 4, HEIGHT - 4);
    assert.ok(skyBlue > skyRed + 80 && grassGreen > grassRed + 30);
    assert.ok(body(start).area > 500);
  });

  await t.step("a gamepad's sticks look around and walk", async () => {
    await game.send("plug");
    const push = async (axis: string, value: number, until: (image: Image) => boolean) => {
      await game.send(`axis ${axis} ${value}`);
      await see(until);
      await game.send(`axis ${axis} 0`);
    };
    // Turning left moves the gem to the right.
    await push("RIGHTX", -8000, (image) => pinkGem(image).x > pinkGem(start).x + 8);
    // From the side, the robot's body is narrower.
    await push("LEFTX", -12000, (image) => body(image).area < 0.8 * body(start).area);
  });

  await t.step("the mouse aims, and a gem that is far away cannot be taken", async () => {
    await aim();
    assert.ok(!isInReach(await display.screenshot(window)));
    await display.xdotool("click", 1);
  });

  await t.step("W walks up to the gem, and a click takes it and counts it", async () => {
    const near = await waitFor("the gem in reach", async () => {
      await display.xdotool("keydown", "w");
      await see((image) => isInReach(image) || Math.hypot(pinkGem(image).x, pinkGem(image).y) > 5);
      await display.xdotool("keyup", "w");
      await aim();
      const image = await display.screenshot(window);
      return isInReach(image) && image;
    }, PATIENCE_MS);
    assert.deepEqual(scoreInk(near), scoreInk(start));
    await display.xdotool("click", 1);
    const after = await see((image) => pinkGem(image).area === 0);
    assert.ok(scoreInk(after).area > 100);
    assert.notDeepEqual(scoreInk(after), scoreInk(start));
  });

  // The first frees the pointer.
  await display.xdotool("key", "Escape", "Escape");
  const { status, stdout, stderr } = await game.result();
  assert.deepEqual([status, stdout], [0, "You found 1 of 5 gems.\n"], stderr);
  assert.doesNotMatch(stderr, /warning|error/i);
});
