/** What the layer uploads and loads, and what it refuses. */

import { openAppOn } from "../../host/app/mod.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import { type App, parseFont } from "../../mod.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";
import { blockFont } from "./block_font.ts";

const open = () => openAppOn(nullSource(), { size: { width: 800, height: 800 }, log() {} });
/** Fifteen floats, padded to sixteen. */
const QUAD_BYTES = 64;

async function uploadOf(app: App, change: () => unknown = () => {}) {
  const before = app.gpu.device.stats().bytesWritten;
  await app.run(change, { frames: 1 });
  return app.gpu.device.stats().bytesWritten - before;
}

Deno.test("among 200 labels, only the one that changes is uploaded", async () => {
  await using app = await open();
  const labels = Array.from({ length: 200 }, (_, y) => app.layer.addText("Label", { y: 3 * y }));
  const label = labels[100];
  assert.ok(await uploadOf(app) > 1000 * QUAD_BYTES);
  assert.equal(await uploadOf(app), 0);
  assert.equal(await uploadOf(app, () => Object.assign(label, { text: "Label", size: 16 })), 0);
  assert.equal(await uploadOf(app, () => label.x = 9), 5 * QUAD_BYTES);
  assert.equal(await uploadOf(app, () => label.text = "Lab"), 3 * QUAD_BYTES);
  assert.equal(await uploadOf(app, () => labels[0].remove()), 0);
  const withGlyphs = await uploadOf(app, () => label.text = "Labelled!");
  assert.ok(withGlyphs > 9 * QUAD_BYTES && withGlyphs < 9 * QUAD_BYTES + 4 * 16 * 16 * 4);
});

Deno.test("the atlas is bounded, and text too large for it still shows and then rests", async () => {
  await using app = await open();
  const font = await parseFont(blockFont());
  await uploadOf(app);
  const before = app.gpu.device.stats().textureBytes;
  for (let size = 300; size < 420; size++) app.layer.addText("H", { font, size });
  const atlasBytes = 2048 * 2048 * 4;
  assert.equal(await uploadOf(app), atlasBytes + 120 * QUAD_BYTES);
  assert.equal(app.gpu.device.stats().textureBytes - before, atlasBytes);
  assert.equal(await uploadOf(app), 0);
});

Deno.test("on a dense display, items keep their logical size", async () => {
  const source = nullSource();
  const screen = { size: { width: 400, height: 200 }, scale: 2, poll: () => [], close() {} };
  const open = async () => ({ ...await source.open(), screen });
  await using app = await openAppOn({ ...source, open }, { log() {} });
  const box = app.layer.addRectangle({ anchor: "bottom-right", width: 10, height: 10 });
  await app.run(undefined, { frames: 1 });
  assert.deepEqual(app.layer.size, { width: 200, height: 100 });
  assert.deepEqual(box.area, { x: 190, y: 90, width: 10, height: 10 });
  assert.equal(app.layer.itemAt({ ...app.input.pointer, x: 399, y: 199 }), box);
});

Deno.test("wrapping loses no letter, and overflows only with a single one", async () => {
  await using app = await open();
  const text = fc.string({ unit: fc.constantFrom(..."ab W\n摩🎮"), maxLength: 60 });
  await fc.assert(fc.asyncProperty(text, fc.nat(90), async (text, maxWidth) => {
    const { lines } = await app.layer.measure(text, { maxWidth });
    assert.equal(lines.join("").replace(/ /g, ""), text.replace(/\s/g, ""));
    for (const line of lines.filter((line) => [...line].length > 1)) {
      assert.ok((await app.layer.measure(line)).width <= maxWidth + 1e-6);
    }
  }));
  assert.deepEqual((await app.layer.measure("a\nb\nc", { maxLines: 2 })).lines, ["a", "b…"]);
});

Deno.test("a wrong value is refused by name, and changes nothing", async () => {
  await using app = await open();
  const text = app.layer.addText("a");
  const wrong = {
    text: "x".repeat(100_001),
    x: NaN,
    size: -1,
    color: "#fff",
    anchor: "middle",
    font: "Arial",
    maxLines: 0,
    shadow: null,
  };
  const before = { ...text };
  for (const [name, value] of Object.entries(wrong)) {
    const expected = { code: "invalid-value", message: new RegExp(`item's ${name} `) };
    assert.throws(() => Reflect.set(text, name, value), expected);
  }
  assert.deepEqual({ ...text }, before);
  assert.throws(() => app.layer.addText("a", { fontSize: 9 } as object), /"fontSize" is no option/);
  assert.throws(() => Object.assign(text, { fontSize: 9 }), TypeError);
});
