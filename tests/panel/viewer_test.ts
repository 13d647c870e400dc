/** The panel in the real program: real keys and clicks in, the drivers' own log and pixels out. */

import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { type Image, isNear, pixelAt } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { runDeno, spawnDeno, waitFor } from "../support/process.ts";
import {
  DISCRETE,
  INTEGRATED,
  pretendMachine,
  SOFTWARE,
  VIRTUAL,
} from "../support/stand_in/mod.ts";

const CARD = [0x13, 0x1f, 0x30];
const BACKGROUND = [0x0d, 0x17, 0x24];
/** The pills' grounds: a twentieth of the text's colour on the card, in linear light. */
const PILLS = {
  "in use": tint(0x5f, 0xd0, 0xa0),
  usable: tint(0x6c, 0xb2, 0xf5),
  restart: tint(0xe3, 0xb3, 0x41),
  rejected: tint(0xf2, 0x8b, 0x82),
};
/** A column of pixels that crosses each pill just inside its right end, where there is no text. */
const PILL_X = 16 + 420 - 18 - 6;

function tint(...color: number[]): number[] {
  const linear = (level: number) => ((level / 255 + 0.055) / 1.055) ** 2.4;
  return color.map((level, at) =>
    255 * (1.055 * (0.05 * linear(level) + 0.95 * linear(CARD[at])) ** (1 / 2.4) - 0.055)
  );
}

/** The verdicts that the picture shows, from top to bottom below the title bar. */
function pills(image: Image): { verdict: string; y: number }[] {
  const found = [];
  for (let y = 70; y < image.height - 8; y++) {
    const [verdict] = Object.entries(PILLS).find(([, color]) =>
      [0, 4, 8].every((down) =>
        isNear(pixelAt(image, PILL_X, y + down), color, 1.5)
      )
    ) ?? [];
    if (!verdict) continue;
    found.push({ verdict, y });
    y += 24;
  }
  return found;
}

systemTest("the panel in the viewer", async ({ step }) => {
  await using display = await startDisplay({ width: 920, height: 960 });
  // Of two cards that nothing tells apart, neither can be reached without starting again.
  using machine = await pretendMachine(
    DISCRETE,
    SOFTWARE,
    INTEGRATED,
    { ...VIRTUAL, failAt: "device" },
    { ...SOFTWARE, id: "twin" },
  );
  const env = { ...display.env, ...machine.env };
  await using viewer = spawnDeno("main.ts", {
    args: ["--size", "880x920"],
    env,
    timeoutMs: 180_000,
  });
  const window = await display.waitForWindow("Gantry");
  const see = (ready: (image: Image) => boolean) => display.waitForScreenshot(ready, window);
  const seeVerdicts = (...verdicts: string[]) =>
    see((image) => pills(image).map(({ verdict }) => verdict).join() === verdicts.join());
  const click = (y: number) => display.xdotool("mousemove", "--window", window, 200, y, "click", 1);
  const keepsDrawingOn = async (gpu: string) => {
    const presents = () => machine.log({ role: "app", event: "present", gpu }).length;
    const before = presents();
    await waitFor(`frames from ${gpu}`, () => presents() > before + 2);
  };
  const stored = () =>
    JSON.parse(Deno.readTextFileSync(join(machine.folder, "config/gantry/settings.json"))).gpu;

  await step("F1 shows every adapter's verdict", async () => {
    await see((image) => isNear(pixelAt(image, 22, 80), BACKGROUND, 1));
    await display.focus(window);
    await display.xdotool("key", "F1");
    await seeVerdicts("in use", "restart", "usable", "usable", "restart");
  });

  await step(
    "Enter on an adapter that needs a restart only offers to store it; S does",
    async () => {
      await display.xdotool("key", "Down", "Return", "s");
      await viewer.waitForLine("Stored the GPU preference");
      assert.equal(stored(), "10005:0001:vulkan");
      assert.deepEqual(machine.drew("present"), ["discrete"]);
    },
  );

  await step("the arrows and Enter move the scene to another GPU, and S stores that", async () => {
    await display.xdotool("key", "Down", "Return");
    await viewer.waitForLine("Switched to Iris Xe Graphics");
    await keepsDrawingOn("integrated");
    await display.xdotool("key", "s");
    await viewer.waitForLine("Stored the GPU preference");
    assert.equal(stored(), "8086:46a8:vulkan");
  });

  await step("a click on a GPU that fails leaves the old one drawing", async () => {
    const image = await seeVerdicts("usable", "restart", "in use", "usable", "restart");
    await click(pills(image)[3].y);
    await viewer.waitForLine("Cannot switch to Virtio-GPU Venus");
    await keepsDrawingOn("integrated");
  });

  await step("a click moves back, and F1 leaves the scene as it was", async () => {
    await click(
      pills(await seeVerdicts("usable", "restart", "in use", "rejected", "restart"))[0].y,
    );
    await viewer.waitForLine("Switched to GeForce RTX 4090");
    await keepsDrawingOn("discrete");
    assert.deepEqual(machine.drew("present"), ["discrete", "integrated", "discrete"]);
    await display.xdotool("key", "F1");
    await see((image) =>
      isNear(pixelAt(image, 22, 80), BACKGROUND, 1) &&
      isNear(pixelAt(image, 440, 150), [0xd9, 0xa6, 0x21], 1)
    );
    await display.xdotool("key", "Escape");
    assert.equal((await viewer.result()).status, 0);
  });

  await step("the next start takes the stored GPU", async () => {
    machine.clearLog();
    const { status, stderr } = await runDeno("main.ts", {
      args: ["--headless", "--size", "8x8"],
      env,
    });
    assert.equal(status, 0, stderr);
    assert.deepEqual(machine.drew(), ["integrated"]);
  });
});
