import { join } from "node:path";
import { pairFile } from "../animation/files.ts";
import { BACKGROUND } from "../renderer/stage.ts";
import { assert } from "../support/assert.ts";
import { assertPixel } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT } from "../support/process.ts";
import type * as Page from "./animation_page/main.ts";
import { addressOf, launch, onPage, picture, startServer } from "./browser.ts";

/** These exist in the page, where the functions given to `evaluate` run. */
declare const openPlayer: typeof Page.openPlayer;
declare const player: Awaited<ReturnType<typeof openPlayer>>;

systemTest("a skinned and morphed model plays in a browser, and outlasts its device", async () => {
  await using server = startServer(join(ROOT, "tests/web/animation_page"), "--port=0");
  await using browser = await launch();
  await onPage(browser, async (page) => {
    // The clip lifts the right square by a metre, and the morph target by another.
    const assertLifted = async () => {
      const image = await picture(page);
      assertPixel(image, 40, 16, [0, 255, 0], 1);
      assertPixel(image, 40, 24, BACKGROUND, 1);
      assertPixel(image, 24, 32, [0, 255, 0], 1);
    };
    await page.goto(await addressOf(server));
    await page.evaluate(async (glb) => (await openPlayer(glb)).draw(0.5), [...pairFile().glb()]);
    await assertLifted();
    await page.evaluate(() => player.pauseAndLoseDevice().then(() => player.draw(0.25)));
    await assertLifted();
    assert.deepEqual(await page.evaluate(() => player.app.close()), [], "nothing leaked");
  });
});
