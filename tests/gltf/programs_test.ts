import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { WASM_FILES } from "../../scene/gltf/decoders/wasm.ts";
import { assert } from "../support/assert.ts";
import { boxGlb, dracoBoxGlb, ktx2QuadGlb, meshoptBoxFile } from "../support/gltf.ts";
import { assertPixel, pixelAt, readPng } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, run, runDeno, runTool, temporaryFolder } from "../support/process.ts";

const LOADER = `
import { loadModel } from "${pathToFileURL(join(ROOT, "host/load_model.ts"))}";
for (const path of Deno.args) {
  const outcome = await loadModel(path).then((model) => model.warnings[0], (error) => error.message);
  console.log(outcome ?? "loaded");
}`;

systemTest(
  "a bundle needs only its decoders' files, and says when it lacks them",
  async () => {
    using folder = temporaryFolder();
    const at = (name: string) => join(folder.path, name);
    const models = {
      "draco.glb": await dracoBoxGlb(),
      "ktx2.glb": await ktx2QuadGlb(),
      "meshopt.glb": (await meshoptBoxFile()).glb(),
    };
    for (const [name, bytes] of Object.entries(models)) Deno.writeFileSync(at(name), bytes);
    Deno.writeTextFileSync(at("app.ts"), LOADER);
    const config = `--config=${join(ROOT, "deno.json")}`;
    await runTool(Deno.execPath(), { args: ["bundle", config, "-o", at("app.js"), at("app.ts")] });
    const load = async () => {
      const args = ["run", "--cached-only", "--allow-read=.", "app.js", ...Object.keys(models)];
      const env = { DENO_DIR: at("empty cache") };
      return (await run(Deno.execPath(), { args, env, cwd: folder.path })).stdout.trim().split(
        "\n",
      );
    };

    const [draco, basis, meshopt] = await load();
    assert.match(draco, /Draco decoder cannot start.*draco_decoder_gltf.wasm must be readable/);
    assert.match(
      basis,
      /magenta: the Basis decoder cannot start.*basis_transcoder.wasm must be readable/,
    );
    assert.equal(meshopt, "loaded");

    const info = await runTool(Deno.execPath(), { args: ["info", "--json", config, at("app.ts")] });
    const packages: { name: string; localPath: string }[] = Object.values(
      JSON.parse(info).npmPackages,
    );
    for (const file of Object.values(WASM_FILES)) {
      const { localPath } = packages.find(({ name }) => name === file.package)!;
      Deno.copyFileSync(join(localPath, file.folder, file.name), at(file.name));
    }
    assert.deepEqual(await load(), ["loaded", "loaded", "loaded"]);
  },
);

systemTest("the contact sheet draws what it can, and fails for the rest", async () => {
  using folder = temporaryFolder();
  Deno.writeFileSync(join(folder.path, "a.glb"), boxGlb().subarray(0, 50));
  Deno.writeFileSync(join(folder.path, "b.GLB"), boxGlb());
  Deno.writeFileSync(join(folder.path, "c.glb"), boxGlb());
  const options = { args: [".", "sheet.png", "96"], cwd: folder.path };
  const { status, stdout, stderr } = await runDeno("tools/contact_sheet.ts", options);
  assert.match(stderr, /"a.glb": it is truncated/);
  assert.match(stdout, /Drew 2 of 3/);
  assert.equal(status, 1);
  const sheet = await readPng(join(folder.path, "sheet.png"));
  const background = [0x0d, 0x17, 0x24];
  assertPixel(sheet, 48, 36, background, 1);
  assertPixel(sheet, 96 + 48, 96 + 36, background, 1);
  const [red, green] = pixelAt(sheet, 96 + 48, 36);
  assert.ok(red > 2 * green, `the box is not red: ${red}, ${green}`);
});
