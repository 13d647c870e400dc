import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { isNear, pixelAt } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT } from "../support/process.ts";
import { addressOf, launch, onPage, picture, startServer } from "./browser.ts";
import type * as Page from "./layer_page/main.ts";

/** It exists in the page, where the functions given to `evaluate` run. */
declare const showLetter: typeof Page.showLetter;

systemTest("on a dense canvas text is sharp, and frames come on demand and are read", async () => {
  await using server = startServer(join(ROOT, "tests/web/layer_page"), "--port=0");
  await using browser = await launch();
  await onPage(browser, async (page) => {
    await page.goto(await addressOf(server));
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
  }, 2);
});
