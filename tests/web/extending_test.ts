import { join } from "node:path";
import { level } from "../renderer/stage.ts";
import { assert } from "../support/assert.ts";
import { png } from "../support/gltf.ts";
import { assertPixel, type Image } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT } from "../support/process.ts";
import { addressOf, launch, onPage, picture, startServer } from "./browser.ts";
import type * as Page from "./extending_page/main.ts";

/** These exist in the page, where the functions given to `evaluate` run. */
declare const openTiles: typeof Page.openTiles;
declare const tiles: Awaited<ReturnType<typeof openTiles>>;

/** Checks a tile near two of its corners. The page's post pass halves every colour. */
function assertTile(image: Image, column: number, row: number, color: number[]) {
  const expected = color.map((part) => level(part / 2));
  for (const inset of [2, 29]) {
    assertPixel(image, 32 * column + inset, 32 * row + inset, expected, 1);
  }
}

const BLACK = [0, 0, 0];
const RED = [1, 0, 0];
const GREEN = [0, 1, 0];
const BLUE = [0, 0, 1];

/** What the page shows when its compute pass has run for so many seconds. */
function assertTiles(image: Image, changing: number[][], seconds: number) {
  [...changing, [1, 1, 0], [1, 1, 1], BLUE, BLUE, RED]
    .forEach((color, column) => assertTile(image, column, 0, color));
  for (const column of [0, 1, 2, 3]) {
    assertTile(image, column, 3, column === seconds ? [0, 1, 1] : BLACK);
  }
  assertTile(image, 7, 3, [1, 0, 1]);
  assertPixel(image, 120, 64, [0, level(0.5), 0], 1);
  assertPixel(image, 136, 64, [level(0.5), 0, 0], 1);
}

systemTest("nodes, updates, passes, instances and graph nodes work in a browser", async () => {
  await using server = startServer(join(ROOT, "tests/web/extending_page"), "--port=0");
  await using browser = await launch();
  await onPage(browser, async (page) => {
    await page.goto(await addressOf(server));
    const blue = [...png(1, [[0, 0, 255, 255]])];
    await page.evaluate(async (blue) => await (await openTiles(blue)).draw(), blue);
    assertTiles(await picture(page), [BLACK, BLACK, BLUE], 1);

    await page.evaluate(() => (tiles.change(), tiles.draw()));
    assertTiles(await picture(page), [RED, RED, GREEN], 2);

    // What the program wrote is back after a loss, and what its shader did starts again.
    await page.evaluate(() => tiles.loseDevice().then(tiles.draw));
    assertTiles(await picture(page), [RED, RED, GREEN], 1);
    assert.deepEqual(await page.evaluate(() => tiles.app.close()), [], "nothing leaked");
  });
});
