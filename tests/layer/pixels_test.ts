/** What the layer's items look like, and where. */

import { join } from "node:path";
import { Camera, loadFont, openApp, parseFont, Texture } from "../../mod.ts";
import { coverage } from "../host/harness.ts";
import { BACKGROUND, level } from "../renderer/stage.ts";
import { assert } from "../support/assert.ts";
import { assertImagesMatch, assertPixel, decodePng } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { temporaryFolder } from "../support/process.ts";
import { blockFont } from "./block_font.ts";

const RED = [255, 0, 0];

systemTest("the layer in a screenshot", async (t) => {
  // It sees 8 by 4 metres, at 16 pixels a metre.
  const camera = new Camera({ projection: { type: "orthographic", height: 4, near: 0, far: 9 } });
  const size = { width: 128, height: 64 };
  await using app = await openApp({ headless: true, size, camera, log() {} });
  const { layer, scene } = app;
  const font = await parseFont(blockFont());
  const look = async () => decodePng(await app.screenshot());
  /** Left, top, right and bottom of all that is drawn. */
  const inked = async () => {
    const { left, top, right, bottom, pixels } = coverage(await look());
    return pixels === 0 ? undefined : [left, top, right + 1, bottom + 1];
  };
  const step = (name: string, body: () => Promise<void>) =>
    t.step(name, () => body().finally(() => layer.clear()));

  await step("anchors, pivots and offsets place a box", async () => {
    const box = layer.addRectangle({ width: 10, height: 6, x: 2, y: 3 });
    assert.deepEqual(await inked(), [2, 3, 12, 9]);
    Object.assign(box, { anchor: "bottom-right", x: -2, y: -3 });
    assert.deepEqual(await inked(), [116, 55, 126, 61]);
    Object.assign(box, { anchor: "center", pivot: "bottom-left", x: 0, y: 0 });
    assert.deepEqual(await inked(), [64, 26, 74, 32]);
    assert.deepEqual(box.area, { x: 64, y: 26, width: 10, height: 6 });
    assert.deepEqual([layer.itemAt(64, 26), layer.itemAt(74, 26)], [box, undefined]);
  });

  await step("items blend in order, in linear light", async () => {
    const veil = layer.addRectangle({ color: [0, 0, 1, 0.5], opacity: 0.5, order: 1 });
    layer.addRectangle({ color: [1, 0, 0] });
    assertPixel(await look(), 127, 63, [level(0.75), 0, level(0.25)], 1);
    veil.order = 0;
    assertPixel(await look(), 0, 0, RED);
  });

  await step("a label follows its node far from the origin, and hides with it", async () => {
    camera.setPosition(1e9, 0, 1);
    const node = scene.addGroup({ position: [1e9 + 1, 0, 0] });
    layer.addRectangle({ anchor: node, worldOffset: [0, 1, 0], width: 4, height: 4 });
    assert.deepEqual(await inked(), [78, 14, 82, 18]);
    app.views = [{ camera, area: { x: 0, y: 0, width: 0.25, height: 1 } }];
    assert.deepEqual(await inked(), [30, 14, 32, 18], "cut at its view's edge");
    app.views = [{ camera }];
    node.visible = false;
    assert.equal(await inked(), undefined);
    node.visible = true;
    node.setPosition(1e9, 0, 2);
    assert.equal(await inked(), undefined, "behind the camera");
    node.setPosition(1e9, 0, 0);
    node.remove();
    assert.equal(await inked(), undefined);
  });

  await step("an image is stretched, cut to its source, and follows its texture", async () => {
    const pixels = Uint8Array.of(255, 0, 0, 255, 0, 128, 0, 255);
    const texture = new Texture({ width: 2, height: 1, pixels });
    const image = layer.addImage(texture, { width: 40, x: -10 });
    assert.deepEqual(await inked(), [0, 0, 30, 20]);
    assertPixel(await look(), 29, 5, [0, 128, 0]);
    assertPixel(await look(), 10, 5, [level(0.475), level(0.525 * 0.2159), 0], 2);
    image.source = { x: 0, y: 0, width: 1, height: 1 };
    assertPixel(await look(), 29, 39, RED);
    texture.update({ pixels: Uint8Array.of(0, 0, 255, 255) }, image.source);
    assertPixel(await look(), 29, 39, [0, 0, 255]);
  });

  await step("text in the user's font wraps, aligns and is as large as it measures", async () => {
    // Each letter is a block 10 pixels wide and 14 high, in the middle of a line of 20.
    const style = { font, size: 20, lineHeight: 1, maxWidth: 45, padding: 2 };
    assert.deepEqual(await layer.measure("HHH HH\r\nH", style), {
      lines: ["HHH", "HH", "H"],
      width: 34,
      height: 64,
    });
    const text = layer.addText("HHH HH", { ...style, anchor: "top-right", color: [1, 0, 0] });
    assert.deepEqual(await inked(), [96, 5, 126, 39]);
    assert.equal(coverage(await look()).pixels, 5 * 10 * 14, "no edge is blurred");
    assertPixel(await look(), 100, 30, BACKGROUND);
    text.align = "left";
    assertPixel(await look(), 100, 30, RED);
  });

  await step("a missing glyph is a hollow box", async () => {
    layer.addText("摩", { font, size: 50, lineHeight: 1, color: [1, 0, 0] });
    assert.deepEqual(await inked(), [4, 8, 26, 43]);
    assertPixel(await look(), 5, 25, RED);
    assertPixel(await look(), 15, 25, BACKGROUND);
  });

  await step("text that outlasts many full atlases looks as it did", async () => {
    layer.addText("Still here", { x: 4, y: 4 });
    const before = await look();
    const churn = layer.addText("H", { font, y: 64 });
    await app.run(({ index }) => churn.size = 400 + index, { frames: 80 });
    churn.remove();
    assertImagesMatch(await look(), before);
  });

  await step("a font's file loads, and anything else is refused with the cause", async () => {
    using folder = temporaryFolder();
    const path = join(folder.path, "block.otf");
    await assert.rejects(loadFont(path), /block.otf.*no such file/);
    Deno.writeFileSync(path, blockFont());
    assert.equal((await layer.measure("HH", { font: await loadFont(path) })).width, 16);
    Deno.writeFileSync(path, blockFont().subarray(0, 100));
    await assert.rejects(loadFont(path), /"block.otf": it is damaged or no font/);
    await assert.rejects(parseFont(new TextEncoder().encode("wOF2....")), /WOFF2/);
  });
  assert.deepEqual(await app.close(), []);
});
