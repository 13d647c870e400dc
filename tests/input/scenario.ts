/** What input must do alike in a window and on a canvas, of 240x160 pixels. */

import { assert } from "../support/assert.ts";
import { waitFor } from "../support/process.ts";
import { type Ask, expect } from "./asker.ts";

type Finger = readonly [x: number, y: number];

/** A user's hands, and a way to ask the app's `Recorder`. */
export interface User {
  readonly ask: Ask;
  /** Keys are named by their codes. */
  key(code: string, action?: "down" | "up"): Promise<unknown>;
  moveTo(x: number, y: number): Promise<unknown>;
  moveBy(x: number, y: number): Promise<unknown>;
  button(action: "down" | "up"): Promise<unknown>;
  wheelDown(): Promise<unknown>;
  /** Puts fingers down, takes each to its second place, and lifts them. */
  swipe(...paths: (readonly [Finger, Finger])[]): Promise<unknown>;
  setFocus(focused: boolean): Promise<unknown>;
  compose(text: string): Promise<unknown>;
  commit(text: string): Promise<unknown>;
}

const POSITION = "app.camera.position.map((metres) => Math.round(metres * 100) / 100 + 0)";
const withoutRepeats = (list: string) => `this.${list}.filter((event) => event !== "repeat")`;
const HEARD = withoutRepeats("heard");
/** Chromium shows the chosen text as a last composition. */
const TYPED = "this.heard.filter((event) => /^(text|composition(?! 日本語))/.test(event))";

export async function playScenario(context: Deno.TestContext, user: User): Promise<void> {
  const sees = (expression: string, value: unknown) => expect(user.ask, expression, value);
  const frames = async (count: number) =>
    sees(`this.frames >= ${await user.ask("this.frames")} + ${count}`, true);
  const step = (name: string, body: () => Promise<unknown>) =>
    context.step(name, async () => {
      await frames(2);
      await user.ask("this.reset()");
      await body();
    });
  const click = () => user.button("down").then(() => user.button("up"));
  const drag = async () => {
    await user.moveTo(100, 80);
    await user.button("down");
    await user.moveTo(180, 80);
    await user.button("up");
  };
  await user.moveTo(100, 80);
  await click();
  await sees("[input.focused, this.heard.at(-1)]", [true, "mouseup left"]);

  await step("keys are state, and a tap shows in exactly one frame", async () => {
    await user.key("KeyW", "down");
    await sees("input.keys.isDown('KeyW')", true);
    await user.key("Space");
    await sees("this.edges", ["+KeyW", "+Space", "-Space"]);
    await user.key("KeyW", "up");
    await sees("[input.keys.isDown('KeyW'), this.edges.slice(3)]", [false, ["-KeyW"]]);
  });

  await step("the pointer's place, movement, buttons and wheel are state", async () => {
    await user.moveTo(130, 70);
    await user.button("down");
    await sees("[input.pointer.x, input.pointer.y, input.pointer.isDown('left')]", [130, 70, true]);
    await user.button("up");
    await user.wheelDown();
    await sees("[this.moved, this.edges]", [{ x: 30, y: -10, wheel: 1 }, ["+left"]]);
    await user.moveTo(300, 200);
    await sees("input.pointer.inside", false);
  });

  await step("losing the focus releases what is held", async () => {
    await user.key("KeyW", "down");
    await sees("this.edges", ["+KeyW"]);
    await user.setFocus(false);
    await sees(`[input.focused, ${HEARD}]`, [false, ["keydown KeyW", "keyup KeyW", "blur"]]);
    await user.key("KeyW", "up");
    await user.setFocus(true);
    await sees("[input.focused, input.keys.isDown('KeyW')]", [true, false]);
  });

  await step("a claimed press moves no camera, and a claimed Escape ends no run", async () => {
    await user.ask("this.claims = ['mousedown left', 'keydown Escape']");
    await drag();
    await user.key("Escape");
    await sees("this.heard.at(-1)", "keyup Escape");
    await frames(2);
    await sees(`[${POSITION}, this.unclaimed]`, [[0, 0, 2], []]);
    // Half the height is a quarter turn. Its release arrives, claimed or not.
    await user.ask("this.claims = ['mouseup left']");
    await drag();
    await sees(`[${POSITION}, this.unclaimed]`, [[-2, 0, 0], ["mousedown left", "mouseup left"]]);
  });

  await step(
    "a captured pointer moves without end; Escape frees it, a click retakes it",
    async () => {
      await user.moveTo(100, 80);
      await frames(2);
      await user.ask("this.reset(), input.pointer.capture()");
      await sees("input.pointer.captured", true);
      await user.button("down");
      for (const distance of [400, 500, 600]) await user.moveBy(distance, -distance / 2);
      await user.button("up");
      await sees("[this.moved.x, this.moved.y]", [1500, -750]);
      await sees(`[input.pointer.x, input.pointer.y, ${POSITION}]`, [100, 80, [0, 0, 2]]);
      await user.key("Escape");
      await sees("input.pointer.captured", false);
      await user.ask("input.pointer.capture()");
      await frames(3);
      assert.equal(
        await user.ask("input.pointer.captured"),
        false,
        "asking again undoes no Escape",
      );
      await user.moveTo(100, 80);
      await click();
      await sees("input.pointer.captured", true);
      await user.ask("input.pointer.release()");
      await sees("this.heard.filter((event) => /capture|Escape/.test(event))", [
        ...["capture true", "capture false", "capture true", "capture false"],
      ]);
    },
  );

  await step("text comes only when asked for, also from an input method", async () => {
    await user.key("KeyQ");
    await sees("this.heard.at(-1)", "keyup KeyQ");
    await user.ask("input.startText({ x: 10, y: 20, width: 100, height: 16 })");
    for (const code of ["KeyW", "Space", "Enter"]) await user.key(code);
    await sees("this.heard.at(-1)", "keyup Enter");
    const long = "にほんごのながいぶんしょう";
    await user.compose("に");
    await user.compose(long);
    await user.commit("日本語");
    await sees(TYPED, [
      ...["text w", "text", "composition に", `composition ${long}`, "composition", "text 日本語"],
    ]);
    await user.ask("this.reset(), input.stopText()");
    await user.key("KeyW");
    await sees("this.heard", ["keydown KeyW", "keyup KeyW"]);
  });

  await step("the clipboard keeps its text", async () => {
    await user.ask("input.writeClipboard('naïve 日本語 🙂\\r\\nsecond line')");
    assert.equal(await user.ask("input.readClipboard()"), "naïve 日本語 🙂\nsecond line");
  });

  await step("one finger orbits, and acts as the mouse once", async () => {
    await user.swipe([[60, 80], [140, 80]]);
    await sees("this.heard.filter((event) => event !== 'mouseleave')", [
      ...["mousedown left", "touchstart", "mouseup left", "touchend"],
    ]);
    await sees(`[${POSITION}, input.touches]`, [[-2, 0, 0], []]);
  });

  await step("two fingers pinch, and pan", async () => {
    await user.swipe([[90, 80], [60, 80]], [[150, 80], [180, 80]]);
    await sees(POSITION, [0, 0, 1]);
    // A quarter of the height, in a 30 degree view from one metre, is tan(15°) / 2.
    await user.swipe([[60, 40], [60, 80]], [[180, 40], [180, 80]]);
    await sees(POSITION, [0, 0.13, 1]);
  });

  await step("a finger whose click is claimed moves no camera", async () => {
    await user.ask("this.claims = ['mousedown left']");
    await user.swipe([[60, 80], [140, 80]]);
    await sees(`[this.heard.includes('touchend'), ${POSITION}]`, [true, [0, 0, 2]]);
  });

  await step("the panel takes whole presses, and none that walks", async () => {
    await user.key("ArrowDown", "down");
    await user.key("F1");
    // The panel has loaded once it keeps Enter for itself.
    await waitFor("the panel", async () => {
      await user.ask("this.heard = []");
      await user.key("Enter");
      await user.key("KeyQ");
      await sees("this.heard.at(-1)", "keyup KeyQ");
      return !await user.ask("this.heard.some((event) => event.includes('Enter'))");
    });
    await user.ask("this.heard = []");
    await user.key("ArrowDown", "up");
    await user.key("KeyS");
    await user.key("ArrowDown", "down");
    await user.key("F1");
    await frames(2);
    await user.key("ArrowDown", "up");
    await user.key("KeyQ");
    await sees(HEARD, [
      ...["keyup ArrowDown", "keydown KeyS", "keyup KeyS", "keydown KeyQ", "keyup KeyQ"],
    ]);
    await sees("this.edges.toSorted()", ["+ArrowDown", "+KeyS", "-ArrowDown", "-KeyS"]);
  });
}
