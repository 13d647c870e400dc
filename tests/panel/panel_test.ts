import { Panel, type PanelState } from "../../host/hud/mod.ts";
import { COLORS } from "../../host/hud/theme.ts";
import { Atlas } from "../../host/text/atlas.ts";
import type { Overlay } from "../../renderer/mod.ts";
import { Camera } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";
import { key, move, press, wheel } from "./events.ts";
import { adapter, AWKWARD_NAMES, CROWD, LAPTOP, stateOf } from "./machines.ts";

const WINDOW = { width: 1600, height: 900 };

const ATLAS = new Atlas();

function overlayOf(
  panel: Panel,
  state: PanelState,
  size: typeof WINDOW,
  scale: number,
  nowMs: number,
) {
  return ATLAS.fit(() => panel.overlay(state, ATLAS, { ...size, scale, views: [] }, nowMs));
}

function shown(state: PanelState, size = WINDOW, scale = 1) {
  const panel = new Panel("S");
  panel.visible = true;
  const draw = (nowMs = 0) => overlayOf(panel, state, size, scale, nowMs)!;
  draw();
  return { panel, draw };
}

/** The frame around the row under the cursor. */
function cursorOf({ quads }: Overlay) {
  return quads.find(({ color, width }) => color === COLORS.focus && width > 300)!;
}

const hasColor = ({ quads }: Overlay, color: unknown) => quads.some((quad) => quad.color === color);

Deno.test("a hidden panel draws nothing and takes no event", () => {
  const { panel, draw } = shown(stateOf(LAPTOP));
  panel.visible = false;
  for (const event of [key("Enter"), press(100, 100)]) assert.equal(panel.handle(event), undefined);
  assert.equal(draw(), undefined);
});

Deno.test("the overlay is made again five times a second, and not at all once it is steady", () => {
  const state = { ...stateOf(LAPTOP) };
  const { draw } = shown(state);
  const second = (start: number, vary: boolean) =>
    new Set(Array.from({ length: 100 }, (_, frame) => {
      state.cpuFrameMs = vary ? 1 + frame / 10 : 1;
      return draw(start + frame * 10);
    }));
  assert.equal(second(1000, true).size, 5);
  second(2000, false);
  second(3000, false);
  assert.equal(second(4000, false).size, 1);
  assert.equal(new Set([...second(5000, false), draw(9000)].map(({ atlas }) => atlas)).size, 1);
});

Deno.test("the keys act on the row under the cursor, as its verdict allows", () => {
  const { panel, draw } = shown(stateOf(LAPTOP));
  const outcomes = LAPTOP.map(() => {
    const both = [panel.handle(key("Enter")), panel.handle(key("s"))];
    assert.equal(panel.handle(key("ArrowDown")), "used");
    return both;
  });
  assert.deepEqual(outcomes, [
    ["used", { type: "store", index: 0 }],
    [{ type: "switch", index: 1 }, { type: "store", index: 1 }],
    ["used", { type: "store", index: 2 }],
    ["used", "used"],
  ]);
  panel.visible = false;
  assert.ok(hasColor(draw(), COLORS.red), "the refusal is shown");
  assert.ok(hasColor(draw(), COLORS.green), "and so is the offer to store");
});

Deno.test("S stores in any case or layout, but not when held or with Control", () => {
  const { panel } = shown(stateOf(LAPTOP));
  for (const event of [key("S"), key("ы", { code: "KeyS" }), key("s", { code: "Semicolon" })]) {
    assert.deepEqual(panel.handle(event), { type: "store", index: 0 });
  }
  assert.equal(panel.handle(key("s", { repeat: true })), "used");
  assert.equal(panel.handle(key("s", { control: true })), undefined);
  assert.equal(panel.handle(key("o", { code: "KeyS" })), undefined);
});

Deno.test("the cursor's row is in view, and a click there chooses it, at any scale", () => {
  for (const scale of [1, 1.5, 2]) {
    const state = stateOf(CROWD, { needsRestart: () => false });
    const { panel, draw } = shown(state, { width: 900 * scale, height: 400 * scale }, scale);
    for (let index = 1; index < CROWD.length; index++) {
      panel.handle(key("ArrowDown"));
      const { x, y, width, height } = cursorOf(draw());
      assert.ok(Math.abs(height - 49 * scale) <= 1, "none of it is cut off");
      const click = (clicks: number) =>
        panel.handle(press(x + width / 2, y + height / 2, "left", clicks));
      assert.deepEqual([click(1), click(2)], [{ type: "switch", index }, "used"]);
    }
  }
});

Deno.test("an adapter that needs a restart has a button that stores it", () => {
  const { panel, draw } = shown(stateOf(LAPTOP));
  const button = draw().quads.find(({ color, height }) => color === COLORS.focus && height === 24)!;
  assert.deepEqual(panel.handle(press(button.x + 9, button.y + 9)), { type: "store", index: 2 });
  assert.equal(panel.handle(press(button.x + 9, button.y - 20)), "used");
});

Deno.test("the mouse belongs to the panel only over it, and never during a drag", () => {
  const { panel, draw } = shown(stateOf(CROWD));
  const before = cursorOf(draw()).y;
  assert.equal(panel.handle(wheel(800, 100, 1)), undefined);
  assert.equal(panel.handle(press(800, 100)), undefined);
  assert.equal(panel.handle(move(100, 100, "left")), undefined);
  assert.equal(panel.handle(wheel(100, 100, 2)), "used");
  assert.equal(cursorOf(draw()).y, before - 96);
  panel.handle(wheel(100, 100, -50));
  assert.equal(cursorOf(draw()).y, before);
});

Deno.test("a message stays from its first frame until it has been read; an error longer", () => {
  const panel = new Panel("S");
  const state = stateOf(LAPTOP);
  panel.say("Stored");
  panel.say("Failed", "error");
  const colors = (nowMs: number) => {
    const overlay = overlayOf(panel, state, WINDOW, 1, nowMs);
    return overlay && [hasColor(overlay, COLORS.green), hasColor(overlay, COLORS.red)];
  };
  assert.deepEqual([60_000, 64_000, 67_000].map(colors), [[true, true], [false, true], undefined]);
});

Deno.test("a notice keeps its message's lines, and stays over the views", () => {
  const boxOf = (message: string) => {
    const panel = new Panel("S");
    panel.say(message);
    const views = [{ camera: new Camera(), area: { x: 0, y: 0, width: 0.25, height: 0.5 } }];
    const backdrop = { ...WINDOW, scale: 1, views };
    return ATLAS.fit(() => panel.overlay(stateOf(LAPTOP), ATLAS, backdrop, 0))!.quads[0];
  };
  const { x, y, width, height } = boxOf("one two");
  assert.ok(Math.abs(x + width / 2 - 200) <= 1);
  assert.ok(y + height < 450 && y + height > 400, `its foot is at ${y + height}`);
  assert.ok(boxOf("one\ntwo").height > height);
  assert.equal(boxOf("line\n".repeat(50)).height, boxOf("line\n".repeat(6)).height);
});

Deno.test("the loading bar is as long as its fraction", () => {
  const panel = new Panel("S");
  const lengths = [0.25, 1, 7, NaN].map((fraction) => {
    panel.progress = { label: "Opening", fraction };
    const { quads } = overlayOf(panel, stateOf(LAPTOP), WINDOW, 1, 0)!;
    const width = (color: unknown) => quads.find((quad) => quad.color === color)?.width ?? 0;
    return width(COLORS.gold) / width(COLORS.well);
  });
  assert.deepEqual(lengths, [0.25, 1, 1, 0]);
});

Deno.test("whatever the names, window and scale, quads are whole pixels inside the window", async () => {
  const panel = new Panel("S");
  panel.visible = true;
  const text = fc.oneof(fc.constantFrom(...AWKWARD_NAMES), fc.string({ unit: "binary" }));
  const edge = fc.oneof(fc.nat(120), fc.nat(2000));
  const scales = fc.constantFrom(0.75, 1, 1.25, 1.5, 2, 3);
  const property = fc.property(
    fc.array(text, { maxLength: 4 }),
    fc.record({ width: edge, height: edge }),
    scales,
    (names, size, scale) => {
      panel.say(names[0] ?? "");
      panel.progress = { label: names[1] ?? "", fraction: 0.5 };
      const state = stateOf(names.map((name) => adapter(name, { driver: name })));
      const { quads = [], atlas } = overlayOf(panel, state, size, scale, 0) ?? {};
      assert.equal(quads.length > 0, size.width > 0 && size.height > 0);
      for (const { x, y, width, height, source } of quads) {
        assert.ok([x, y, width, height].every((value) => Number.isInteger(value) && value >= 0));
        assert.ok(x + width <= size.width && y + height <= size.height);
        if (!source) continue;
        assert.ok(source[0] + width <= atlas!.width && source[1] + height <= atlas!.height);
      }
    },
  );
  await fc.assert(property, { numRuns: 30 });
});

Deno.test("no text runs over the card's edge", () => {
  const { draw } = shown(stateOf(CROWD), { width: 1600, height: 2000 });
  const [card, ...rest] = draw().quads;
  const glyphs = rest.filter(({ source }) => source);
  assert.ok(glyphs.length > 1000);
  // The padding is 18, and a glyph's box may be a pixel or two wider than its advance.
  assert.ok(glyphs.every(({ x, width }) => x + width <= card.x + card.width - 16));
});

Deno.test("at 640x480 the card leaves half of the window to the picture", () => {
  const { quads } = shown(stateOf(LAPTOP), { width: 640, height: 480 }).draw();
  assert.equal(Math.max(...quads.map(({ x, width }) => x + width)), 320);
});

Deno.test("where nothing can be stored, the card neither offers it nor takes the key", () => {
  const state = stateOf(LAPTOP.slice(0, 2));
  const [stores, cannot] = ["S", undefined].map((storeKey) => {
    const panel = new Panel(storeKey);
    panel.visible = true;
    const glyphs = overlayOf(panel, state, WINDOW, 1, 0)!.quads.filter(({ source }) => source);
    return { glyphs: glyphs.length, outcome: panel.handle(key("s")) };
  });
  assert.deepEqual(cannot, { glyphs: stores.glyphs - "SStore".length, outcome: undefined });
});
