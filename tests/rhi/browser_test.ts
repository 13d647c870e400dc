import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, runTool, temporaryFolder } from "../support/process.ts";
import { launch } from "../web/browser.ts";

systemTest("in a browser, late errors reach the next flush and frames are drawn", async () => {
  using folder = temporaryFolder();
  const [script, page] = ["page.js", "page.html"].map((name) => join(folder.path, name));
  await runTool(Deno.execPath(), {
    args: ["bundle", "--platform=browser", "-o", script, "tests/rhi/programs/page.ts"],
    cwd: ROOT,
  });
  await Deno.writeTextFile(page, `<meta charset="utf-8"><script src="page.js"></script>`);
  await using browser = await launch();
  const tab = await browser.newPage();
  await tab.goto(pathToFileURL(page).href);
  const { resolved, ...outcome } = await tab.evaluate<{ resolved: number }>("outcome");
  assert.ok(Math.abs(resolved - 187.5) <= 1, `linear 0.5 is sRGB 187.5, not ${resolved}`);
  assert.deepEqual(outcome, {
    shader: ["shader-invalid", { line: 2, column: 11, sourceLine: "  let x = missing;" }],
    pipeline: "incompatible",
    preferred: true,
    notices: 1,
    texels: [255, 255, 255],
    lost: "device-lost",
  });
});
