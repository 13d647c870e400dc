import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT } from "../support/process.ts";
import { addressOf, launch, onPage, startServer } from "../web/browser.ts";
import { expect } from "./asker.ts";
import { playScenario, type User } from "./scenario.ts";

systemTest("input on a canvas", async (context) => {
  await using server = startServer(join(ROOT, "tests/input/page"), "--port=0");
  await using browser = await launch();
  const address = await addressOf(server);
  await onPage(browser, async (page) => {
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    const session = await page.context().newCDPSession(page);
    await session.send("Emulation.setTouchEmulationEnabled", { enabled: true, maxTouchPoints: 5 });
    await page.goto(address);
    await page.waitForFunction("globalThis.recorder");
    let mouse = { x: 0, y: 0 };
    const user: User = {
      ask: (expression) => page.evaluate(`recorder.evaluate(${JSON.stringify(expression)})`),
      key: (code, action) => page.keyboard[action ?? "press"](code),
      moveTo: (x, y) => page.mouse.move((mouse = { x, y }).x, y),
      moveBy: (x, y) => user.moveTo(mouse.x + x, mouse.y + y),
      button: (action) => page.mouse[action](),
      wheelDown: () => page.mouse.wheel(0, 100),
      async swipe(...paths) {
        for (const [type, end] of [["touchStart", 0], ["touchMove", 1]] as const) {
          const touchPoints = paths.map(({ [end]: [x, y] }, id) => ({ id, x, y }));
          await session.send("Input.dispatchTouchEvent", { type, touchPoints });
        }
        await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      },
      setFocus: (focused) => page.focus(focused ? "canvas" : "button"),
      compose: (text) =>
        session.send("Input.imeSetComposition", { text, selectionStart: 0, selectionEnd: 0 }),
      commit: (text) => session.send("Input.insertText", { text }),
    };
    const sees = (expression: string, value: unknown) => expect(user.ask, expression, value);
    await playScenario(context, user);

    await context.step(
      "neither fingers nor the keys that the app reads move the page",
      async () => {
        await user.ask("this.reset(), app.controls.enabled = false");
        await user.swipe([[100, 150], [100, 20]]);
        await user.swipe([[110, 80], [20, 80]], [[130, 80], [220, 80]]);
        await user.key("Space");
        await sees("this.edges.at(-1)", "-Space");
        await sees(`this.frames > ${await user.ask("this.frames")} + 5`, true);
        assert.deepEqual(await user.ask("[scrollY, visualViewport.scale]"), [0, 1]);
        await user.key("PageDown");
        await sees("scrollY > 0", true);
      },
    );

    await context.step("gamepads in the standard layout come and go", async () => {
      // Chromium has no virtual gamepad, so its list is replaced.
      const buttons = Array.from({ length: 17 }, (_, at) => ({ value: at === 1 ? 1 : 0 }));
      const pad = { index: 2, id: "Pad", mapping: "standard", buttons, axes: [1, 0, 0, 0] };
      const list = JSON.stringify([null, { ...pad, index: 1, mapping: "" }, pad]);
      await user.ask(`void (navigator.getGamepads = () => ${list})`);
      const read = "input.gamepads.map((pad) => [pad.name, pad.isDown('east'), pad.leftStick.x])";
      await sees(read, [["Pad", true, 1]]);
      await user.ask("void (navigator.getGamepads = () => [])");
      await sees(read, []);
    });

    await context.step("the cursor is set, and closing leaves the page as it was", async () => {
      const look = "[...(({ cursor, touchAction }) => [cursor, touchAction])" +
        "(document.querySelector('canvas').style), document.querySelectorAll('textarea').length]";
      await user.ask("input.pointer.cursor = 'none'");
      await sees(look, ["none", "none", 1]);
      await user.ask("app.close()");
      await sees(look, ["", "", 0]);
    });
  });
});
