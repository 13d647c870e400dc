import { existsSync } from "node:fs";
import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, runTool, spawnDeno, waitFor } from "../support/process.ts";
import { asker, expect } from "./asker.ts";
import { playScenario, type User } from "./scenario.ts";

const KEYSYMS: Record<string, string> = { Space: "space", Enter: "Return", ArrowDown: "Down" };

systemTest("input in a window", async (context) => {
  await using display = await startDisplay({ width: 640, height: 480 });
  // The server gives its test keyboard a layout of its own until that has been used.
  await display.xdotool("key", "shift");
  await display.tool("setxkbmap", "us(intl)");
  const options = { env: display.env, timeoutMs: 300_000 };
  await using app = spawnDeno("tests/input/fixtures/app.ts", options);
  const ask = asker(app);
  await ask("0");
  const window = await display.waitForWindow("^app$");
  await display.xdotool("windowmove", window, 200, 150);
  await using device = spawnDeno("tests/input/fixtures/device.ts", options);
  await asker(device)("0");
  const other = await display.waitForWindow("^device$");
  await display.xdotool("windowmove", other, 0, 0);

  const user: User = {
    ask,
    key: (code, action) =>
      display.xdotool(
        `key${action ?? ""}`,
        KEYSYMS[code] ?? code.replace(/^Key(.)/, (_, letter) => letter.toLowerCase()),
      ),
    moveTo: (x, y) => display.xdotool("mousemove", "--window", window, x, y),
    moveBy: (x, y) => display.xdotool("mousemove_relative", "--", x, y),
    button: (action) => display.xdotool(`mouse${action}`, 1),
    wheelDown: () => display.xdotool("click", 5),
    async swipe(...paths) {
      for (const [what, end] of [["DOWN", 0], ["MOTION", 1], ["UP", 1]] as const) {
        for (const [id, { [end]: [x, y] }] of paths.entries()) {
          await ask(`sdl.finger("${what}", ${id}, ${x / 240}, ${y / 160})`);
        }
      }
    },
    setFocus: (focused) => display.focus(focused ? window : other),
    compose: (text) => ask(`sdl.compose("${text}")`),
    commit: (text) => ask(`sdl.commit("${text}")`),
  };
  const sees = (expression: string, value: unknown) => expect(ask, expression, value);
  await user.setFocus(true);
  await playScenario(context, user);

  await context.step("F1 and walking store no GPU; F2 in the panel does", async () => {
    const settings = join(app.folder, "config/gantry/settings.json");
    await display.xdotool(..."key F1 sleep 0.3 key s ctrl+s S Return Down Up z".split(" "));
    await sees("this.heard.at(-1)", "keyup KeyZ");
    assert.ok(!existsSync(settings));
    await user.key("F2");
    await app.waitForLine("Stored the GPU preference");
    assert.ok(existsSync(settings));
    await user.key("F1");
  });

  await context.step("dead keys compose, and shortcuts type nothing", async () => {
    await ask("this.reset(), input.startText()");
    await display.xdotool("key", "dead_acute", "e", "ctrl+1", "dead_diaeresis", "U");
    await sees("this.heard.filter((event) => event.startsWith('text'))", ["text é", "text Ü"]);
    await ask("input.stopText()");
  });

  await context.step("the cursor changes its shape, and hides", async () => {
    const tool = join(app.folder, "cursor");
    const source = join(ROOT, "tests/input/fixtures/cursor.c");
    await runTool("gcc", { args: [source, "-o", tool, "-lX11", "-lXfixes"] });
    await user.moveTo(100, 80);
    const shapes = [await display.tool(tool)];
    for (const cursor of ["pointer", "none", "text"]) {
      await ask(`input.pointer.cursor = "${cursor}"`);
      shapes.push(
        await waitFor(cursor, async () => {
          const shape = await display.tool(tool);
          return !shapes.includes(shape) && shape.startsWith("0 ") === (cursor === "none") && shape;
        }),
      );
    }
  });

  await context.step(
    "gamepads start at first use, come and go, and have the standard layout",
    async () => {
      assert.equal(await ask("sdl.hasGamepads()"), false);
      await ask(
        "this.reset(), this.listen('gamepadconnected'), this.listen('gamepaddisconnected')",
      );
      await ask("sdl.plug(), sdl.plug()");
      await sees("this.heard", ["gamepadconnected 0", "gamepadconnected 1"]);
      await ask("void (globalThis.pad = input.gamepads[1])");
      const order = "A B X Y LEFTSHOULDER RIGHTSHOULDER - - BACK START LEFTSTICK RIGHTSTICK " +
        "DPAD_UP DPAD_DOWN DPAD_LEFT DPAD_RIGHT GUIDE";
      for (const [at, name] of order.split(" ").entries()) {
        if (name === "-") continue;
        await ask(`sdl.button("${name}", 1)`);
        await sees("pad.buttons.flatMap((value, at) => value ? [at] : [])", [at]);
        await ask(`sdl.button("${name}", 0)`);
      }
      await ask(
        "sdl.axis('LEFTY', -32768), sdl.axis('RIGHTX', 2000), sdl.axis('TRIGGERRIGHT', 32767)",
      );
      await sees(
        "[pad.leftStick, pad.rightStick, pad.axes[2] > 0, pad.leftTrigger, pad.rightTrigger]",
        [
          ...[{ x: 0, y: -1 }, { x: 0, y: 0 }, true, 0, 1],
        ],
      );
      await ask("sdl.unplug()");
      await sees("[this.heard[2], input.gamepads.length]", ["gamepaddisconnected 1", 1]);
      await sees("[pad.connected, pad.leftStick.y, pad.isDown('rightTrigger')]", [false, 0, false]);
    },
  );

  await context.step("losing the focus frees a captured pointer", async () => {
    await ask("input.pointer.capture()");
    await sees("input.pointer.captured", true);
    await user.setFocus(false);
    await sees("input.pointer.captured", false);
  });

  await context.step(
    "openDevice has input too, and its poll gives only window events",
    async () => {
      const askDevice = asker(device);
      await display.xdotool("key", "c", "w");
      await expect(askDevice, "pressed.toSorted()", ["KeyC", "KeyW"]);
      const seen = "['KeyW', 'KeyC', 'focus', 'blur'].filter((name) => polled.has(name))";
      assert.deepEqual(await askDevice(seen), ["KeyW"]);
      const pasted = await askDevice("input.readClipboard()");
      assert.equal(pasted, "naïve 日本語 🙂\nsecond line", "from the other program");
    },
  );

  await context.step("an Escape that nothing wants ends the run", async () => {
    await user.setFocus(true);
    await user.key("Escape");
    await sees("this.running", false);
  });
});
