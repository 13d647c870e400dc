import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, runTool, spawn, temporaryFolder } from "../support/process.ts";

systemTest("in a browser, late errors reach the next flush and frames are drawn", async () => {
  using folder = temporaryFolder();
  const [script, page] = ["page.js", "page.html"].map((name) => join(folder.path, name));
  await runTool(Deno.execPath(), {
    args: ["bundle", "--platform=browser", "-o", script, "tests/rhi/programs/page.ts"],
    cwd: ROOT,
  });
  await Deno.writeTextFile(page, `<meta charset="utf-8"><script src="page.js"></script>`);
  await using browser = spawn("chromium", {
    args: [
      "--headless",
      "--no-sandbox",
      "--enable-logging=stderr",
      "--disable-background-networking",
      "--disable-component-update",
      "--host-resolver-rules=MAP * ~NOTFOUND",
      "--enable-unsafe-webgpu",
      "--use-webgpu-adapter=swiftshader",
      "--enable-features=Vulkan",
      "--use-vulkan=swiftshader",
      "--use-angle=swiftshader",
      `file://${page}`,
    ],
  });
  const [, result] = (await browser.waitForLine("RESULT")).match(/RESULT (.*) END/)!;
  browser.kill();
  await browser.result();
  assert.deepEqual(JSON.parse(result), {
    shader: ["shader-invalid", { line: 2, column: 11, sourceLine: "  let x = missing;" }],
    pipeline: "incompatible",
    preferred: true,
    notices: 1,
    texels: [255, 255, 255],
    lost: "device-lost",
  });
});
