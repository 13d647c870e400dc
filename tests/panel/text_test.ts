import { Panel } from "../../host/hud/mod.ts";
import { type Contour, rasterise } from "../../host/text/raster.ts";
import { STYLES } from "../../host/hud/theme.ts";
import { Atlas } from "../../host/text/atlas.ts";
import { setLine, shorten, widthOf, wrap } from "../../host/text/typesetter.ts";
import { Scene } from "../../scene/mod.ts";
import { BACKGROUND, flatCamera, pixelTest } from "../renderer/stage.ts";
import { assert } from "../support/assert.ts";
import { assertPixel, isNear, pixelAt } from "../support/image.ts";
import { fc } from "../support/property.ts";
import { adapter, stateOf } from "./machines.ts";

Deno.test("a triangle's coverage adds up to its area", async () => {
  const coordinate = fc.integer({ min: -2000, max: 2000 }).map((value) => value / 97);
  const point = fc.tuple(coordinate, coordinate);
  await fc.assert(fc.property(point, point, point, (a, b, c) => {
    const area = Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])) / 2;
    const covered = rasterise([[a, b, c]]).coverage.reduce((sum, part) => sum + part, 0);
    assert.ok(Math.abs(covered - area) < 1e-3, `${covered} is not ${area}`);
  }));
});

Deno.test("edges cover parts of pixels, and a hole stays empty", () => {
  const square = (
    from: number,
    to: number,
  ): Contour => [[from, from], [to, from], [to, to], [from, to]];
  const { coverage, ...box } = rasterise([square(0.5, 3), square(1, 2).toReversed()]);
  assert.deepEqual(box, { left: 0, top: 0, width: 3, height: 3 });
  assert.deepEqual([...coverage], [0.25, 0.5, 0.5, 0.5, 0, 1, 0.5, 1, 1]);
});

Deno.test("text is kerned, wraps without losing a word, and ends in an ellipsis when cut", () => {
  const width = (text: string) => widthOf(text, STYLES.body);
  assert.ok(width("AV") < width("A") + width("V"));
  const text = "It ranks above the other by class, and only the ids decided.";
  const lines = wrap(text, STYLES.body, 120, 99);
  assert.equal(lines.join(" "), text);
  assert.ok(lines.length > 2 && lines.every((line) => width(line) <= 120));
  assert.equal(shorten(text, STYLES.body, width("It ranks…") + 1), "It ranks…");
});

Deno.test("Greek, Cyrillic and accents are set; controls and other scripts are marked", () => {
  const set = (text: string) =>
    setLine(shorten(text, STYLES.body, 999), STYLES.body).map((c) => c.character).join("");
  assert.equal(set("\uFEFFΩ Ж\r\ne\u0301\u200B"), "Ω Ж é");
  assert.equal(set("a\x1b\u202E摩🎮\ud800"), "a" + "\uFFFD".repeat(5));
});

pixelTest("a letter's top and foot lie on pixel edges, with the ink of its size", async (stage) => {
  const panel = new Panel("S");
  const atlas = new Atlas();
  const size = { width: stage.edge, height: stage.edge };
  panel.visible = true;
  for (const scale of [1, 1.5, 2]) {
    const overlay = atlas.fit(() =>
      panel.overlay(stateOf([adapter("H")]), atlas, { ...size, scale, views: [] }, 0)!
    );
    const image = await stage.draw(new Scene(), flatCamera(), { overlay, samples: 4 });
    const [card, bright] = [[0x13, 0x1f, 0x30], [0xf0, 0xf4, 0xfa]];
    assertPixel(image, 16 * scale, 16 * scale, BACKGROUND, 1); // The corner is round.
    assertPixel(image, 100 * scale, 16 * scale, [0x26, 0x37, 0x4f], 1);

    // The title is 19 px Roboto, whose capitals are 1456/2048 of that. Go down the H's left stem.
    const stem = (16 + 18 + 2.6) * scale;
    const top = Math.round(70 * scale);
    const column = Array.from({ length: 30 * scale }, (_, y) => pixelAt(image, stem, top + y));
    const inked = column.filter((pixel) => !isNear(pixel, card, 1));
    assert.equal(inked.length, Math.round(19 * scale * 1456 / 2048));
    assert.ok(inked.every((pixel) => isNear(pixel, bright, 1)), "no row is half covered");
  }
}, 600);
