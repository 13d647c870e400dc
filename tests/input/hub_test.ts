import { openAppOn } from "../../host/app/mod.ts";
import { Gamepads } from "../../host/input/gamepads.ts";
import { InputHub } from "../../host/input/hub.ts";
import type { InputEvent } from "../../host/input/types.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import type { InputPort } from "../../platform/window/input_port.ts";
import { key } from "../panel/events.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";

const newHub = () => new InputHub((error) => assert.ifError(error));

Deno.test("whatever the panel takes and listeners claim, everyone hears whole presses", () => {
  const turn = fc.record({
    action: fc.constantFrom("press", "press", "release", "blur"),
    code: fc.constantFrom("KeyA", "KeyB"),
    taken: fc.boolean(),
    claimed: fc.boolean(),
  });
  fc.assert(fc.property(fc.array(turn, { maxLength: 30 }), (turns) => {
    const hub = newHub();
    const held = {
      fingers: new Set<string>(),
      listener: new Set<string>(),
      last: new Set<string>(),
    };
    const follow = (down: Set<string>) => (event: InputEvent) => {
      if (!("code" in event)) return;
      assert.equal(down.has(event.code), event.repeat || event.type === "keyup");
      down[event.type === "keydown" ? "add" : "delete"](event.code);
    };
    let claims = false;
    for (const type of ["keydown", "keyup"] as const) {
      hub.on(type, follow(held.listener));
      hub.on(type, (event) => claims && event.claim());
    }
    hub.unclaimed.onAny(follow(held.last));
    for (const { action, code, taken, claimed } of turns) {
      hub.panel = (event) => taken && "code" in event;
      claims = claimed;
      if (action === "blur") {
        hub.receive({ type: "blur" });
        held.fingers.clear();
      } else if (action === "press") {
        hub.receive(key(code, { repeat: held.fingers.has(code) }));
        held.fingers.add(code);
      } else if (held.fingers.delete(code)) hub.receive({ ...key(code), type: "keyup" });
      assert.ok(held.last.isSubsetOf(held.listener) && held.listener.isSubsetOf(held.fingers));
      assert.equal(hub.keys.isDown(code), held.listener.has(code));
    }
  }));
});

Deno.test("a window that replaces another gets its cursor, capture and text, and no held key", () => {
  const calls: unknown[] = [];
  const note = (value: unknown) => void calls.push(value);
  const port = () => ({ setCursor: note, setCaptured: note, setTextArea: note }) as InputPort;
  const area = { x: 1, y: 2, width: 3, height: 4 };
  const hub = newHub();
  hub.attach(port());
  hub.pointer.cursor = "crosshair";
  hub.pointer.capture();
  hub.startText(area);
  hub.receive(key("w", { code: "KeyW" }));
  calls.length = 0;
  hub.attach(port());
  assert.deepEqual([calls, hub.keys.isDown("KeyW")], [["crosshair", true, area], false]);
});

Deno.test("a gamepad keeps its index, and shows a press or an unplugging for one frame", () => {
  const gamepads = new Gamepads();
  const pad = (id: string, south = 0) => ({ id, name: id, buttons: [south], axes: [1, 1, 0, 0] });
  gamepads.update([pad("a", 1), pad("b")]);
  const [first] = gamepads.connected;
  assert.ok(first.wasPressed("south"));
  assert.ok(Math.abs(Math.hypot(first.leftStick.x, first.leftStick.y) - 1) < 1e-9);
  gamepads.update([pad("a", 1), pad("b")]);
  assert.deepEqual([first.isDown("south"), first.wasPressed("south")], [true, false]);
  gamepads.update([pad("b")]);
  assert.ok(first.wasReleased("south"));
  gamepads.update([pad("b"), pad("c")]);
  assert.ok(!first.wasReleased("south"));
  assert.deepEqual(gamepads.connected.map(({ index, name }) => [index, name]), [[0, "c"], [
    1,
    "b",
  ]]);
});

Deno.test("wrong names are refused, and without a window nothing is pressed", async () => {
  const hub = newHub();
  const mistakes = [
    ...["w", "W", "Keyw", "Shift", "Up", " "].map((code) => () => hub.keys.isDown(code)),
    () => hub.pointer.wasPressed(0 as never),
    () => hub.pointer.cursor = "hand" as never,
    () => hub.startText({ x: 1 } as never),
  ];
  for (const mistake of mistakes) assert.throws(mistake, { code: "invalid-argument" });
  hub.pointer.capture();
  assert.deepEqual([hub.keys.isDown("F1"), hub.pointer.captured, hub.gamepads], [false, false, []]);
  await assert.rejects(hub.readClipboard(), { code: "no-display" });
  await assert.rejects(hub.writeClipboard("a\0b"), { code: "invalid-argument" });
});

Deno.test("with allowPanel: false, F1 is the app's", async () => {
  const source = nullSource();
  const queue = [key("F1")];
  const screen = {
    size: { width: 8, height: 8 },
    scale: 1,
    poll: () => queue.splice(0),
    close() {},
  };
  const { open } = source;
  source.open = async () => ({ ...await open.call(source), screen });
  await using app = await openAppOn(source, { allowPanel: false, panel: true, log() {} });
  let pressed = false;
  const { drawCalls } = await app.run(() => pressed = app.input.keys.wasPressed("F1"), {
    frames: 1,
  });
  assert.deepEqual([pressed, drawCalls], [true, 0]);
});

Deno.test("of two Escapes in one frame, only the first is spent on freeing the pointer", () => {
  const hub = newHub();
  let heard = 0;
  hub.unclaimed.on("keydown", () => heard++);
  for (const total of [1, 2]) {
    hub.receive({ type: "capture", captured: true });
    for (const type of ["keydown", "keyup", "keydown", "keyup"] as const) {
      hub.receive({ ...key("Escape"), type });
    }
    assert.equal(heard, total);
  }
});
