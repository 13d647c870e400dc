/** A checkout as a newcomer gets it. */

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import manifest from "../../package.json" with { type: "json" };
import { BUILD_TIMEOUT_MS, copyCheckout } from "../packaging/trial.ts";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, run, runTool, temporaryFolder } from "../support/process.ts";

systemTest("a first run downloads the library's packages, and none of the tests'", async () => {
  using cache = temporaryFolder();
  await runTool(Deno.execPath(), {
    args: ["task", "run", "--version"],
    cwd: ROOT,
    env: { DENO_DIR: cache.path },
    timeoutMs: BUILD_TIMEOUT_MS,
  });
  const [registry] = readdirSync(join(cache.path, "npm"));
  const has = (name: string) => existsSync(join(cache.path, "npm", registry, name));
  assert.ok(Object.keys(manifest.dependencies).every(has));
  assert.deepEqual(["typescript", "three", "playwright-core", "fast-check"].filter(has), []);
});

Deno.test("every task runs with the lock file", () => {
  for (const task of Object.values(config.tasks)) assert.match(task, / --lock=deno\.lock /);
});

systemTest("a checkout with CRLF line endings is well formatted, and draws", async () => {
  using folder = temporaryFolder();
  copyCheckout(folder.path);
  for (const name of readdirSync(folder.path, { recursive: true, encoding: "utf8" })) {
    if (!/\.(ts|mjs|wgsl|json|lock|md|txt|html)$/.test(name)) continue;
    const path = join(folder.path, name);
    Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace(/\r?\n/g, "\r\n"));
  }
  const drawing = ["task", "run", "--self-test", "--headless", "--scene=cubes", "--size=64x64"];
  for (
    const args of [["fmt", "--check", "main.ts", "README.md", "examples"], [...drawing, "--panel"]]
  ) {
    const { status, stderr } = await run(Deno.execPath(), { args, cwd: folder.path });
    assert.equal(status, 0, stderr);
  }
});
