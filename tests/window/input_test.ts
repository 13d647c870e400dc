import { join } from "node:path";
import { shortcutOf } from "../../platform/window/shortcut.ts";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, runTool, waitFor } from "../support/process.ts";
import { NO_MODIFIERS, Puppet } from "./puppet.ts";

systemTest("real X11 input arrives as events", async (t) => {
  await using display = await startDisplay();
  await using puppet = new Puppet(display.env, "input");
  await puppet.next("open");
  const window = await display.waitForWindow("input");
  await display.focus(window);
  await display.xdotool("mousemove", "--window", window, 10, 20);
  await puppet.next("mousemove", { x: 10, y: 20 });

  await t.step("keys have the web's names", async () => {
    const keys = [
      ["w", "KeyW", "w"],
      ["shift+w", "KeyW", "W"],
      ["shift+slash", "Slash", "?"],
      ["0", "Digit0", "0"],
      ["space", "Space", " "],
      ["Escape", "Escape", "Escape"],
      ["Return", "Enter", "Enter"],
      ["F1", "F1", "F1"],
      ["F12", "F12", "F12"],
      ["Up", "ArrowUp", "ArrowUp"],
      ["Delete", "Delete", "Delete"],
      ["KP_Enter", "NumpadEnter", "Enter"],
      ["KP_Add", "NumpadAdd", "+"],
      ["Control_R", "ControlRight", "Control"],
    ];
    await display.xdotool("key", ...keys.map(([name]) => name));
    for (const [, code, key] of keys) {
      assert.equal((await puppet.next("keydown", { code })).key, key);
      assert.equal((await puppet.next("keyup", { code })).key, key);
    }
  });

  await t.step("modifiers and repeats", async () => {
    await display.xdotool("key", "ctrl+alt+s", "keydown", "x");
    const chord = await puppet.next("keydown", { code: "KeyS", key: "s" });
    assert.deepEqual(chord.modifiers, { ...NO_MODIFIERS, control: true, alt: true });
    const press = await puppet.next("keydown", { code: "KeyX" });
    assert.deepEqual([press.repeat, press.modifiers], [false, NO_MODIFIERS]);
    assert.equal((await puppet.next("keydown", { code: "KeyX" })).repeat, true);
    await display.xdotool("keyup", "x");
  });

  await t.step("a drag gives its button, positions and deltas", async () => {
    await display.xdotool("keydown", "shift", "mousedown", 3, "mousemove_relative", 30, 5);
    const down = await puppet.next("mousedown");
    assert.deepEqual([down.button, down.buttons, down.x, down.y], ["right", 2, 10, 20]);
    const move = await puppet.next("mousemove", { x: 40, y: 25 });
    assert.deepEqual([move.deltaX, move.deltaY, move.buttons], [30, 5, 2]);
    assert.deepEqual(move.modifiers, { ...NO_MODIFIERS, shift: true });
    await display.xdotool("mouseup", 3, "keyup", "shift");
    assert.equal((await puppet.next("mouseup", { button: "right" })).buttons, 0);
  });

  await t.step("each button has its name and bit", async () => {
    await display.xdotool("click", 1, "click", 2, "click", 8, "click", 9);
    for (const expected of [["left", 1], ["middle", 4], ["back", 8], ["forward", 16]]) {
      const { button, buttons } = await puppet.next("mousedown");
      assert.deepEqual([button, buttons], expected);
    }
  });

  await t.step("the wheel counts down and right", async () => {
    await display.xdotool("click", 4, "click", 5, "click", 6, "click", 7);
    for (const expected of [[0, -1], [0, 1], [-1, 0], [1, 0]]) {
      const { deltaX, deltaY, x, y } = await puppet.next("wheel");
      assert.deepEqual([deltaX, deltaY, x, y], [...expected, 40, 25]);
    }
  });

  await t.step("dropped files give their paths", async () => {
    const drop = join(puppet.child.folder, "drop");
    await runTool("gcc", {
      args: [join(ROOT, "tests/window/fixtures/drop.c"), "-o", drop, "-lX11"],
    });
    await display.tool(drop, window, "file:///models/caf%C3%A9%20table.GLB\r\nfile:///b.gltf\r\n");
    assert.equal((await puppet.next("drop")).path, "/models/café table.GLB");
    assert.equal((await puppet.next("drop")).path, "/b.gltf");
  });
});

systemTest("two windows each get their own events, and close separately", async () => {
  await using display = await startDisplay({ windowManager: true });
  await using puppet = new Puppet(display.env, "first", "second");
  await puppet.next("open", { title: "second" });
  for (const [title, key] of [["first", "a"], ["second", "b"]]) {
    await display.focus(await display.waitForWindow(title));
    await display.xdotool("key", key);
    assert.equal((await puppet.next("keyup", { key })).title, title);
  }

  await display.clickClose(await display.waitForWindow("first"));
  await puppet.next("close");
  assert.equal(await puppet.call("first", "close"), undefined);
  assert.equal(await puppet.call("first", "close"), undefined);
  assert.equal(await puppet.call("first", "poll"), "window-closed");

  await display.clickClose(await display.waitForWindow("second"));
  await puppet.next("close");
  await puppet.call("second", "setTitle", "still open");
  await display.waitForWindow("still open");
  assert.equal(await display.findWindow("first"), undefined);
  const closes = puppet.reports.filter(({ type }) => type === "close");
  assert.deepEqual(closes.map(({ title }) => title), ["first", "second"]);
});

systemTest("a drag ends when its release goes elsewhere, and the next one starts", async () => {
  await using display = await startDisplay({ width: 800, height: 600, windowManager: true });
  await using puppet = new Puppet(display.env, "dragged", "other");
  await puppet.next("open", { title: "other" });
  const window = await display.waitForWindow("dragged");
  const other = await display.waitForWindow("other");
  await display.xdotool("windowmove", other, 0, 30, "windowmove", window, 400, 30);
  const moveTo = (x: number, y: number) => display.xdotool("mousemove", "--window", window, x, y);
  const interruptions = [["windowactivate", other], ["windowminimize", window]];

  for (const [round, interruption] of interruptions.entries()) {
    await display.xdotool("windowactivate", "--sync", window);
    await moveTo(10, 10);
    await display.xdotool("mousedown", 1);
    await puppet.next("mousedown", { title: "dragged" });
    await display.xdotool("mousemove", 790, 590, ...interruption);
    assert.equal((await puppet.next("mouseup", { title: "dragged", button: "left" })).buttons, 0);
    await display.xdotool("mouseup", 1, "windowactivate", "--sync", window);
    // A restored window slides into its place.
    let y = 20;
    const back = await waitFor("the pointer's return", async () => {
      await moveTo(30 + round, y = 41 - y);
      return puppet.reports.find((each) => each.type === "mousemove" && each.x === 30 + round);
    });
    assert.equal(back.type === "mousemove" && back.buttons, 0);
  }
  assert.equal(puppet.reports.filter(({ type }) => type === "mouseup").length, 2);
});

systemTest("letter keys are shortcuts on Russian, Greek and rearranged Latin layouts", async () => {
  await using display = await startDisplay();
  const inPlaceOfF = 41;
  const layouts = [["ru", "а", "f"], ["gr", "φ", "f"], ["us(dvorak)", "u", "u"]];
  for (const [layout, key, shortcut] of layouts) {
    // The server gives its test keyboard a layout of its own until that has been used.
    await display.xdotool("key", "shift");
    await display.tool("setxkbmap", layout);
    await using puppet = new Puppet(display.env, layout.slice(0, 2));
    await puppet.next("open");
    await display.focus(await display.waitForWindow(layout.slice(0, 2)));
    await display.xdotool("key", inPlaceOfF);
    const press = await puppet.next("keydown", { code: "KeyF" });
    assert.deepEqual([press.key, shortcutOf(press)], [key, shortcut]);
  }
});
