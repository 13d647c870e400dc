import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { sourceFiles } from "../../tools/source_files.ts";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, runTool, temporaryFolder } from "../support/process.ts";
import { circles, type ImportGraph, importViolations, usageViolations } from "./layers.ts";

interface ModuleInfo {
  specifier: string;
  dependencies?: {
    specifier: string;
    code?: { specifier?: string };
    type?: { specifier?: string };
  }[];
}

/** Asks Deno what `files` import. With `--no-npm` it names packages without downloading them. */
async function importGraph(root: string, files: readonly string[]): Promise<ImportGraph> {
  using folder = temporaryFolder();
  const base = pathToFileURL(join(root, "/")).href;
  const entry = join(folder.path, "all.ts");
  await Deno.writeTextFile(entry, files.map((file) => `import "${base}${file}";\n`).join(""));
  const args = ["info", "--json", "--no-npm", "--no-lock", `--config=${ROOT}deno.json`];
  // Deno would take a Windows path's drive for the scheme of a URL.
  args.push(pathToFileURL(entry).href);
  const modules: ModuleInfo[] = JSON.parse(await runTool(Deno.execPath(), { args })).modules;
  return Object.fromEntries(files.map((file) => {
    const { dependencies = [] } = modules.find(({ specifier }) => specifier === base + file)!;
    const targets = dependencies.map(({ specifier, code, type }) => {
      const resolved = code?.specifier ?? type?.specifier;
      // The benchmark's peers name their packages through an import map of their own.
      if (resolved === undefined && file.startsWith("bench/scenes/peers/")) {
        return `npm:${specifier}`;
      }
      return (resolved ?? specifier).replace(base, "");
    });
    return [file, targets];
  }));
}

systemTest("every import obeys the table of layers", async () => {
  const graph = await importGraph(ROOT, sourceFiles());
  assert.ok(graph["platform/window/window.ts"].includes("platform/error.ts"), "the graph is real");
  assert.deepEqual(importViolations(graph), []);
});

systemTest("both entry points export all that the viewer may import", () => {
  for (const entry of ["mod.ts", "host/web.ts"]) {
    assert.match(Deno.readTextFileSync(join(ROOT, entry)), /^export \* from ".*common_api.ts";/m);
  }
});

systemTest("no files import each other in a circle, types included", async () => {
  const graph = await importGraph(ROOT, sourceFiles());
  assert.ok(graph["host/gpu.ts"].includes("host/loop/types.ts"), "the graph has imports of types");
  assert.deepEqual(circles(graph), []);
});

Deno.test("the circle check finds a long circle, and none in a diamond", () => {
  const diamond = { a: ["b", "c"], b: ["d"], c: ["d"], d: ["npm:e"] };
  assert.deepEqual(circles(diamond), []);
  assert.deepEqual(circles({ ...diamond, d: ["a"] }), [["a", "b", "d", "a"]]);
  assert.deepEqual(circles({ ...diamond, d: ["c"] }), [["d", "c", "d"]]);
});

systemTest("WebGPU, FFI and Deno's API appear only where they may", () => {
  const read = (file: string) => Deno.readTextFileSync(join(ROOT, file));
  assert.deepEqual(sourceFiles().flatMap((file) => usageViolations(file, read(file))), []);
});

systemTest("dynamic, type-only, text and re-exporting imports are all seen", async () => {
  using project = temporaryFolder();
  const files = {
    "rhi/a.ts": "export type A = 1;",
    "rhi/a.wgsl": "",
    "scene/dynamic.ts": 'export const load = () => import("../rhi/a.ts");',
    "scene/typed.ts": 'import type { A } from "../rhi/a.ts"; export type B = A;',
    "scene/inline.ts": 'export type B = import("../rhi/a.ts").A;',
    "scene/again.ts": 'export * from "../rhi/a.ts";',
    "scene/text.ts": 'export { default } from "../rhi/a.wgsl" with { type: "text" };',
  };
  for (const folder of ["rhi", "scene"]) await Deno.mkdir(join(project.path, folder));
  for (const [file, text] of Object.entries(files)) {
    await Deno.writeTextFile(join(project.path, file), text);
  }
  const offenders = Object.keys(files).filter((file) => file.startsWith("scene/"));
  const violations = importViolations(await importGraph(project.path, offenders));
  assert.deepEqual(violations.map((line) => line.split(" ")[0]), offenders);
});

Deno.test("the import check refuses each edge that the table lacks", () => {
  const forbidden = [
    ["select/rank.ts", "platform/mod.ts"],
    ["select/rank.ts", "node:fs"],
    ["rhi/device.ts", "rhi/null/mod.ts"],
    ["rhi/null/mod.ts", "rhi/webgpu/mod.ts"],
    ["scene/mesh.ts", "rhi/mod.ts"],
    ["scene/mesh.ts", "https://example.com/mod.ts"],
    ["renderer/view.ts", "rhi/webgpu/mod.ts"],
    ["renderer/view.ts", "select/mod.ts"],
    ["platform/mod.ts", "rhi/mod.ts"],
    ["host/cli.ts", "tests/support/assert.ts"],
    ["host/viewer/sheet.ts", "host/hud/theme.ts"],
    ["host/viewer/stage.ts", "scene/bounds.ts"],
    ["host/viewer/files.ts", "node:path"],
    ["host/cli/run.ts", "host/viewer/sheet.ts"],
    ["main.ts", "renderer/mod.ts"],
    ["examples/cube.ts", "renderer/view.ts"],
    ["examples/cube.ts", "tests/support/process.ts"],
    ["bench/scenes/main.ts", "host/cli.ts"],
    ["bench/rhi/main.ts", "host/scenes/cubes.ts"],
  ];
  for (const [file, target] of forbidden) {
    assert.deepEqual(importViolations({ [file]: [target] }), [`${file} imports ${target}`]);
  }
  assert.deepEqual(importViolations({ "utils/misc.ts": [] }), [
    "utils/misc.ts belongs to no layer",
  ]);
  const allowed = {
    "renderer/view.ts": ["rhi/mod.ts", "scene/mod.ts", "renderer/view.wgsl", "npm:a@1.0.0"],
    "host/cli.ts": ["rhi/null/mod.ts", "node:util"],
    "bench/scenes/main.ts": ["mod.ts", "host/scenes/cubes.ts", "tests/support/process.ts"],
  };
  assert.deepEqual(importViolations(allowed), []);
});

Deno.test("the usage check finds names in code and types, but not in comments or strings", () => {
  const forbidden = [
    ["renderer/view.ts", "let device: GPUDevice;"],
    ["rhi/buffer.ts", "const usage = GPUBufferUsage.VERTEX;"],
    ["host/loop.ts", "globalThis.navigator.gpu.requestAdapter();"],
    ["host/device.ts", 'Deno.dlopen("a.so", {});'],
    ["host/device.ts", "let handle: Deno.PointerValue;"],
    ["scene/load.ts", "Deno.readFile(path);"],
    ["rhi/webgpu/surface.ts", "let surface: Deno.UnsafeWindowSurface;"],
  ];
  for (const [file, source] of forbidden) {
    assert.equal(usageViolations(file, source).length, 1, `${file}: ${source}`);
  }
  assert.deepEqual(usageViolations("scene/a.ts", '/** Deno.dlopen */ const a = "GPUDevice";'), []);
  assert.deepEqual(usageViolations("host/device.ts", "let device: GPUDevice;"), []);
});
