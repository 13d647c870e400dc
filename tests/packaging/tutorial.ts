/** Follows docs/tutorial.md: saves each file that it shows, runs each command, and uses each app. */

import { basename, join } from "node:path";
import tutorial from "../../docs/tutorial.md" with { type: "text" };
import { assert } from "../support/assert.ts";
import { type Display, startDisplay } from "../support/display.ts";
import { type Image, isNear, pixelAt, readPng, type Rgba } from "../support/image.ts";
import { runTool, spawn, temporaryFolder } from "../support/process.ts";
import { BUILD_TIMEOUT_MS } from "./trial.ts";

interface User {
  readonly display: Display;
  readonly window: string;
  see(isReady: (image: Image) => boolean): Promise<Image>;
  waitForLine(text: string): Promise<string>;
}

const SKY = [0xdf, 0xe8, 0xf0];
const INK = [0x1b, 0x24, 0x30];
/** Two places on the board, and the blue button. */
const LEFT = [300, 280] as const;
const RIGHT = [500, 280] as const;
const BLUE_BUTTON = [448, 464] as const;

const isRed = ([red, green, blue]: Rgba) => red > green + 50 && red > blue + 50;
const isBlue = ([red, , blue]: Rgba) => blue > red + 70;
const isGrey = (pixel: Rgba) => !isRed(pixel) && !isBlue(pixel) && !isNear(pixel, SKY, 2);
const showsBoard = (image: Image) =>
  isNear(pixelAt(image, 790, 10), SKY, 1) && isGrey(pixelAt(image, ...LEFT));

async function build({ display, window, see, waitForLine }: User): Promise<void> {
  const click = (at: readonly number[], button = 1) =>
    display.xdotool("mousemove", "--window", window, ...at, "click", button);
  await see((image) => showsBoard(image) && isBlue(pixelAt(image, ...BLUE_BUTTON)));
  await click(LEFT);
  await see((image) => isRed(pixelAt(image, ...LEFT)));
  await click(BLUE_BUTTON);
  await see((image) => isNear(pixelAt(image, BLUE_BUTTON[0] + 20, BLUE_BUTTON[1]), INK, 1));
  await click(RIGHT);
  await see((image) => isBlue(pixelAt(image, ...RIGHT)));
  await click(LEFT, 3);
  await see((image) => isGrey(pixelAt(image, ...LEFT)));
  await display.xdotool("key", "p");
  await waitForLine("Saved blocks.png");
  // A drag, which builds nothing.
  await display.xdotool("mousedown", 1, "mousemove_relative", 120, 0, "mouseup", 1);
  await see((image) => !isBlue(pixelAt(image, ...RIGHT)));
}

export async function followTutorial(tarball: string): Promise<void> {
  using folder = temporaryFolder();
  await using display = await startDisplay({ windowManager: true });
  const inFolder = (name: string) => join(folder.path, name);
  await Deno.copyFile(tarball, inFolder(basename(tarball)));
  const env = {
    ...display.env,
    GANTRY_DRIVER_TIMEOUT_MS: "30000",
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
  };
  const options = { cwd: folder.path, env, timeoutMs: BUILD_TIMEOUT_MS };
  /** What to do with each window that the tutorial opens. */
  const uses = [
    ({ see }: User) => see(showsBoard),
    build,
    ({ see }: User) => see((image) => showsBoard(image) && isBlue(pixelAt(image, ...RIGHT))),
  ];

  async function runCommand(line: string): Promise<void> {
    if (!line.includes("deno run")) {
      return void await runTool("sh", { ...options, args: ["-c", line] });
    }
    if (line.includes("dist/")) {
      // The bundle has to need only Deno.
      await Deno.remove(inFolder("node_modules"), { recursive: true });
      await Deno.remove(inFolder("package.json"));
      line = line.replace("npx deno", `DENO_DIR=empty_cache "${Deno.execPath()}"`);
    }
    await using app = spawn("sh", { ...options, args: ["-c", line] });
    await app.waitForLine("GPU: ");
    const window = await display.waitForWindow("^Blocks$");
    await display.focus(window);
    await uses.shift()!({
      display,
      window,
      see: (isReady) => display.waitForScreenshot(isReady, window),
      waitForLine: (text) => app.waitForLine(text),
    });
    await display.xdotool("key", "Escape");
    const { status, stderr } = await app.result();
    assert.equal(status, 0, stderr);
  }

  for (const [, language, code] of tutorial.matchAll(/^```(\w+).*\r?\n([^]*?)^```/gm)) {
    if (language !== "sh") await Deno.writeTextFile(inFolder(code.match(/^\/\/ (\S+)/)![1]), code);
    else for (const line of code.trim().split(/\r?\n/)) await runCommand(line);
  }
  assert.equal(uses.length, 0);
  const saved = JSON.parse(await Deno.readTextFile(inFolder("blocks.json")));
  assert.deepEqual([saved.length, saved[0].position[1], saved[0].color], [1, 0, 3]);
  assert.ok(isBlue(pixelAt(await readPng(inFolder("blocks.png")), ...RIGHT)));
}
