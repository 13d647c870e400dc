/** What an app makes of input: clicks, and the panel's key for storing a GPU. */

import { openAppOn } from "../../host/app/mod.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import type { WindowEvent } from "../../platform/window/events.ts";
import { move, press } from "../panel/events.ts";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import { spawnDeno, waitFor } from "../support/process.ts";

const release = (...args: Parameters<typeof press>) =>
  ({ ...press(...args), type: "mouseup", buttons: 0 }) as WindowEvent;

Deno.test("a click is a press and a release with no drag, at any scale", async () => {
  const source = nullSource();
  const queue: WindowEvent[] = [];
  const size = { width: 200, height: 200 };
  const screen = { size, scale: 2, poll: () => queue.splice(0), close() {} };
  const { open } = source;
  source.open = async () => ({ ...await open.call(source), screen });
  await using app = await openAppOn(source, { log() {} });
  const heard: string[] = [];
  app.on("click", ({ button, x }) => heard.push(`${button} ${x}`));
  app.input.on("mousedown", (event) => event.y > 150 && event.claim());
  const clicksOf = async (...events: WindowEvent[]) => {
    queue.push(...events);
    await app.run(undefined, { frames: 1 });
    return heard.splice(0);
  };

  assert.deepEqual(await clicksOf(press(9, 9, "right"), release(9, 9, "right")), ["right 9"]);
  assert.deepEqual(await clicksOf(press(9, 9), move(21, 9, "left"), release(21, 9)), ["left 21"]);
  assert.deepEqual(await clicksOf(press(9, 9), release(22, 9)), []);
  const thereAndBack = [move(90, 9, "left"), move(9, 9, "left")];
  assert.deepEqual(await clicksOf(press(9, 9), ...thereAndBack, release(9, 9)), []);
  assert.deepEqual(await clicksOf(press(9, 160), release(9, 160)), [], "its press was claimed");
  assert.deepEqual(await clicksOf(release(9, 9)), []);
});

systemTest("S stores a GPU in the panel until the program reads keys", async () => {
  await using display = await startDisplay({ width: 800, height: 480 });
  await using app = spawnDeno("tests/input/fixtures/panel_app.ts", { env: display.env });
  await display.focus(await display.waitForWindow("^panel$"));
  await app.waitForLine("drawn");
  await display.xdotool("key", "s");
  await app.waitForLine("Stored the GPU preference");
  // The panel gives up its key with the next frame that it draws.
  let hasWalked = false;
  const walked = app.waitForLine("walked").finally(() => hasWalked = true);
  await waitFor("a step", () => display.xdotool("key", "s", "sleep", 0.2).then(() => hasWalked));
  await walked;
});
