/** A checkout as a newcomer gets it. */

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import manifest from "../../package.json" with { type: "json" };
import { LOCK_FLAG, PERMISSION_FLAGS } from "../../tools/deno.ts";
import { BUILD_TIMEOUT_MS, copyCheckout } from "../packaging/trial.ts";
import { assert } from "../support/assert.ts";
import { boxGlb, ktx2QuadGlb } from "../support/gltf.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, run, runTool, temporaryFolder } from "../support/process.ts";

systemTest("a first run downloads neither the tests' packages nor the KTX2 decoder", async () => {
  using cache = temporaryFolder();
  const [plain, packed] = ["plain.glb", "packed.glb"].map((name) => join(cache.path, name));
  Deno.writeFileSync(plain, boxGlb());
  Deno.writeFileSync(packed, await ktx2QuadGlb([0, 255, 0, 255]));
  const options = { cwd: ROOT, env: { DENO_DIR: cache.path }, timeoutMs: BUILD_TIMEOUT_MS };
  const once = ["--graphics=null", "--frames=1"];
  await runTool(Deno.execPath(), { ...options, args: ["task", "run", plain, ...once] });
  const [registry] = readdirSync(join(cache.path, "npm"));
  const has = (name: string) => existsSync(join(cache.path, "npm", registry, name));
  assert.ok(Object.keys(manifest.dependencies).every(has));
  const unwanted = ["typescript", "three", "playwright-core", "fast-check", "@loaders.gl"];
  assert.deepEqual(unwanted.filter(has), []);

  const offline = ["run", "--cached-only", "--unstable-lazy-dynamic-imports", LOCK_FLAG];
  const args = [...offline, ...PERMISSION_FLAGS, "main.ts", packed, ...once];
  const { stderr } = await run(Deno.execPath(), { ...options, args });
  assert.match(stderr, /^Warning: .* magenta: the KTX2 decoder cannot be loaded .* go online/m);
});

Deno.test("every task runs with the lock file", () => {
  for (const task of Object.values(config.tasks)) assert.match(task, / --lock=deno\.lock /);
});

systemTest("a checkout with CRLF line endings is well formatted, and draws", async () => {
  using folder = temporaryFolder();
  copyCheckout(folder.path);
  for (const name of readdirSync(folder.path, { recursive: true, encoding: "utf8" })) {
    if (!/\.(ts|mjs|wgsl|json|lock|md|txt|html|svg)$/.test(name)) continue;
    const path = join(folder.path, name);
    Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace(/\r?\n/g, "\r\n"));
  }
  const drawing = ["task", "run", "--self-test", "--headless", "--scene=cubes", "--size=64x64"];
  const formatting = ["fmt", "--check", "main.ts", "README.md", "docs/images", "examples"];
  for (const args of [formatting, [...drawing, "--panel"]]) {
    const { status, stderr } = await run(Deno.execPath(), { args, cwd: folder.path });
    assert.equal(status, 0, stderr);
  }
});
