import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { loadModel } from "../../host/load_model.ts";
import { type LoadProgress, parseModel } from "../../scene/gltf/mod.ts";
import { assert } from "../support/assert.ts";
import { BOX, boxFile, boxGlb } from "../support/gltf.ts";
import { systemTest } from "../support/needs.ts";
import { runTool, temporaryFolder } from "../support/process.ts";
import { assertRefused } from "./helpers.ts";

function write(folder: string, name: string, bytes: Uint8Array): string {
  const path = join(folder, name);
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeFileSync(path, bytes);
  return path;
}

systemTest("a buffer is found however exporters spell its URI", async () => {
  const spellings = [
    ["data%20%E2%9D%A4.bin", "data ❤.bin"],
    // Windows allows no question mark in a name.
    new Array(2).fill(Deno.build.os === "windows" ? "data ❤ #1.bin" : "data ❤ #1?.bin"),
    ["100%.bin", "100%.bin"],
    ["a%20b.bin", "a%20b.bin"],
    [".\\parts\\box.bin", "parts/box.bin"],
    ["../shared/box.bin", "../shared/box.bin"],
    ["Parts/BOX.BIN", "parts/box.bin"],
    ["caf\u00e9.bin", "cafe\u0301.bin"],
    ["C:\\Users\\artist\\box.bin", "box.bin"],
    ["file:///home/artist/box.bin", "box.bin"],
  ];
  for (const [uri, name] of spellings) {
    using folder = temporaryFolder();
    const file = boxFile();
    const home = join(folder.path, "my mödels 100%");
    const path = write(home, "BOX #1.GLTF", Uint8Array.of(0xef, 0xbb, 0xbf, ...file.gltf(uri)));
    write(home, name, file.binary());
    for (const source of [path, pathToFileURL(path), pathToFileURL(path).href]) {
      const model = await loadModel(source);
      assert.deepEqual([model.name, model.parts[0].mesh.positions], ["BOX #1.GLTF", BOX.positions]);
    }
  }
});

systemTest("what is no ordinary file of a sane size is refused unread", async () => {
  using folder = temporaryFolder();
  const path = join(folder.path, "test.glb");
  await assertRefused(loadModel(path), /no such file/);
  await assertRefused(loadModel("http://127.0.0.1/test.glb"), /nothing is fetched/);
  Deno.mkdirSync(path);
  await assertRefused(loadModel(path), /folder/);

  const model = write(folder.path, "test.gltf", boxFile().gltf("box.bin"));
  const buffer = join(folder.path, "box.bin");
  await runTool("mkfifo", { args: [buffer] });
  await assertRefused(loadModel(model), /"box.bin".*device or a pipe/);
  Deno.removeSync(buffer);
  Deno.truncateSync(write(folder.path, "box.bin", new Uint8Array()), 3 * 2 ** 30);
  await assertRefused(loadModel(model), /"box.bin".*3 GiB, and the limit is 2 GiB/, "too-large");
  Deno.renameSync(buffer, model);
  await assertRefused(loadModel(model), /3 GiB/, "too-large");
});

Deno.test("a withheld permission is not blamed on the path", { permissions: "none" }, async () => {
  await assertRefused(loadModel("test.glb"), /--allow-read flag$/);
});

Deno.test("bytes need no options, and must be bytes", async () => {
  assert.equal((await parseModel(boxGlb())).parts.length, 1);
  await assert.rejects(parseModel(new Uint8Array()), { code: "invalid-model", message: /"model"/ });
  await assert.rejects(parseModel(boxGlb().buffer as never), { code: "invalid-value" });
});

Deno.test("progress rises to 1, and other tasks run meanwhile", async () => {
  const reports: (LoadProgress & { ticked: boolean })[] = [];
  let ticked = false;
  const onProgress = (progress: LoadProgress) => {
    if (progress.stage === "decoding") setTimeout(() => ticked = true);
    reports.push({ ...progress, ticked });
  };
  await parseModel(boxGlb(), { name: "box.glb", onProgress });
  const fractions = reports.map(({ fraction }) => fraction);
  assert.deepEqual(fractions, fractions.toSorted());
  assert.deepEqual(reports.at(-1), { stage: "meshes", fraction: 1, ticked: true });
});

Deno.test("a load stops at any stage with the signal's reason", async () => {
  for (const at of ["reading", "decoding", "meshes"]) {
    const control = new AbortController();
    const reason = new Error("enough");
    const onProgress = ({ stage }: LoadProgress) => stage === at && control.abort(reason);
    const load = parseModel(boxGlb(), { name: "box.glb", onProgress, signal: control.signal });
    await assert.rejects(load, (error) => error === reason);
  }
});

Deno.test("an error in the caller's callback is not blamed on the file", async () => {
  const onProgress = () => assert.fail(new RangeError("mine"));
  await assert.rejects(parseModel(boxGlb(), { name: "box.glb", onProgress }), RangeError);
});
