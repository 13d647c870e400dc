import { Buffer } from "node:buffer";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { WASM_FILES } from "../../scene/gltf/decoders/wasm.ts";
import { PERMISSION_FLAGS } from "../../tools/deno.ts";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, runTool, temporaryFolder } from "../support/process.ts";
import { BUILD_TIMEOUT_MS, tryApplication, tryCommand } from "./trial.ts";

const PROGRAMS = [
  { name: "the gantry command", source: [], script: "main.js", trial: tryCommand },
  {
    name: "a user's application",
    source: [join(ROOT, "tests/packaging/fixtures/app.ts")],
    script: "app.js",
    trial: tryApplication,
  },
];

function task(args: string[], env = {}): Promise<string> {
  return runTool(Deno.execPath(), {
    args: ["task", ...args],
    cwd: ROOT,
    env,
    timeoutMs: BUILD_TIMEOUT_MS,
  });
}

/**
 * Whether the real runtime is at hand: named, or kept from an earlier `deno task compile`. The test
 * never downloads it, so a network that refuses cannot stall it.
 */
async function hasRuntime(): Promise<boolean> {
  const { denoDir } = JSON.parse(await runTool(Deno.execPath(), { args: ["info", "--json"] }));
  const archive = `dl/release/v${Deno.version.deno}/denort-${Deno.build.target}.zip`;
  return Deno.env.has("DENORT_BIN") || existsSync(join(denoDir, archive));
}

/** Checks a binary's bytes for all that is not loaded until it is needed. */
async function assertEmbedsEverything(binary: string, bundle: string): Promise<void> {
  // What is embedded is mostly past the runtime, so searching backwards is quick.
  const bytes = Buffer.from((await Deno.readFile(binary)).buffer);
  const embeds = (path: string) => bytes.lastIndexOf(Deno.readFileSync(path)) >= 0;
  const late = /\.wgsl$|gpu.child.(entry|serve|jobs)\.ts$|decoders.\w+\.ts$|text.roboto\.ts$/;
  // Only the DOM's own entry point reaches these, and neither program imports it.
  const isForDom = (path: string) => path.startsWith("dom_gpu");
  const sources = config.publish.include.filter((path) => /^[a-z]+$/.test(path)).flatMap((layer) =>
    readdirSync(join(ROOT, layer), { recursive: true, encoding: "utf8" })
      .filter((path) => late.test(path) && !isForDom(path)).map((path) => join(ROOT, layer, path))
  );
  assert.ok(sources.length > 20, "the list is real");
  const decoders = Object.values(WASM_FILES).map(({ name }) => join(bundle, name));
  assert.deepEqual([...sources, ...decoders].filter((path) => !embeds(path)), []);

  const { default: roboto } = await import("npm:roboto-base64@0.1.2");
  assert.ok(bytes.lastIndexOf(roboto.normal) >= 0, "the font is embedded");
  assert.ok(!embeds(join(ROOT, "tests/support/assert.ts")), "the tests are not");
}

for (const { name, source, script, trial } of PROGRAMS) {
  systemTest(`${name} ships as a bundle and as a binary`, async (t) => {
    using folder = temporaryFolder();
    const bundle = join(folder.path, "my bundle");
    const binary = join(folder.path, Deno.build.os === "windows" ? "program.exe" : "program");
    const env = { DENO_DIR: join(folder.path, "empty") };

    await t.step("the bundle works with an empty cache and no packages", async () => {
      await task(["bundle", ...source, "--output", bundle]);
      const offline = ["--no-config", "--no-npm", "--no-remote", `--deny-read=${ROOT}`];
      const args = ["run", ...offline, "--unstable-webgpu", ...PERMISSION_FLAGS];
      await trial({ command: Deno.execPath(), args: [...args, join(bundle, script)], env });
    });

    const isReal = await hasRuntime();
    assert.ok(isReal || !Deno.args.includes("--real-binary"), "run `deno task compile` first");
    const what = isReal
      ? "the REAL binary embeds everything, and works"
      : "the binary embeds everything, but was NOT RUN: Deno's compile runtime is not here";
    await t.step(what, async () => {
      // Given any executable as the runtime, Deno still resolves and embeds the whole program.
      const DENORT_BIN = isReal ? Deno.env.get("DENORT_BIN") : Deno.execPath();
      await task(["compile", ...source, "--no-check", "--output", binary], { DENORT_BIN });
      await assertEmbedsEverything(binary, bundle);
      if (isReal) await trial({ command: binary, env });
    });
  });
}
