import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT } from "../support/process.ts";
import { addressOf, launch, onPage, startServer } from "./browser.ts";
import type * as Page from "./optimisations_page/main.ts";

/** It exists in the page, where the function given to `evaluate` runs. */
declare const compare: typeof Page.compare;

systemTest("pooling, occlusion culling and levels of detail work in a browser", async () => {
  await using server = startServer(join(ROOT, "tests/web/optimisations_page"), "--port=0");
  await using browser = await launch();
  await onPage(browser, async (page) => {
    await page.goto(await addressOf(server));
    const { differing, triangles, leaks } = await page.evaluate(() => compare());
    const [all, occluded, simplified] = triangles;
    // Ambient occlusion draws the wall and the solid balls a second time.
    assert.deepEqual([all, occluded], [4 + 12 * 2048, 4 + 6 * 2048]);
    assert.ok(simplified < occluded / 2, `${simplified} triangles`);
    assert.deepEqual([differing, leaks], [0, []]);
  });
});
