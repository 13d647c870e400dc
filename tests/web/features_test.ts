import { pairFile } from "../animation/files.ts";
import { BACKGROUND, level } from "../renderer/stage.ts";
import { assert } from "../support/assert.ts";
import { png } from "../support/gltf.ts";
import { assertPixel, type Image, isNear, pixelAt } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { openSite, type Page, picture } from "./browser.ts";
import type * as Animation from "./features_page/animation.ts";
import type * as Extending from "./features_page/extending.ts";
import type * as Layer from "./features_page/layer.ts";
import type * as Optimisations from "./features_page/optimisations.ts";

/** These exist in the page, where the functions given to `evaluate` run. */
declare const compare: typeof Optimisations.compare;
declare const showLetter: typeof Layer.showLetter;
declare const openPlayer: typeof Animation.openPlayer;
declare const player: Awaited<ReturnType<typeof openPlayer>>;
declare const openTiles: typeof Extending.openTiles;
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

systemTest("features in a browser", async ({ step }) => {
  await using site = await openSite("tests/web/features_page");
  const pageStep = (name: string, body: (page: Page) => Promise<void>, scale = 1) =>
    step(name, () => site.visit(body, scale));

  await pageStep("nodes, updates, passes, instances and graph nodes work", async (page) => {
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

  await pageStep("a skinned and morphed model plays, and outlasts its device", async (page) => {
    // The clip lifts the right square by a metre, and the morph target by another.
    const assertLifted = async () => {
      const image = await picture(page);
      assertPixel(image, 40, 16, [0, 255, 0], 1);
      assertPixel(image, 40, 24, BACKGROUND, 1);
      assertPixel(image, 24, 32, [0, 255, 0], 1);
    };
    await page.evaluate(async (glb) => (await openPlayer(glb)).draw(0.5), [...pairFile().glb()]);
    await assertLifted();
    await page.evaluate(() => player.pauseAndLoseDevice().then(() => player.draw(0.25)));
    await assertLifted();
    assert.deepEqual(await page.evaluate(() => player.app.close()), [], "nothing leaked");
  });

  await pageStep("pooling, occlusion culling and levels of detail work", async (page) => {
    const { differing, triangles, leaks } = await page.evaluate(() => compare());
    const [all, occluded, simplified] = triangles;
    // Ambient occlusion draws the wall and the solid balls a second time.
    assert.deepEqual([all, occluded], [4 + 12 * 2048, 4 + 6 * 2048]);
    assert.ok(simplified < occluded / 2, `${simplified} triangles`);
    assert.deepEqual([differing, leaks], [0, []]);
  });

  await pageStep(
    "on a dense canvas text is sharp, and frames come on demand and are read",
    async (page) => {
      assert.deepEqual(await page.evaluate(() => showLetter()), {
        corners: [[0, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]],
        turns: 9,
      });
      // Down the H's left stem. Roboto's capitals are 1456/2048 of an em high.
      const image = await picture(page);
      const column = Array.from({ length: 128 }, (_, y) => pixelAt(image, 46, y));
      const count = (color: number[]) => column.filter((pixel) => isNear(pixel, color, 1)).length;
      const height = Math.round(80 * 1456 / 2048);
      assert.deepEqual([count([255, 0, 0]), count([0, 0, 255])], [height, 128 - height]);
    },
    2,
  );
});
