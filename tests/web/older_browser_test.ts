import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, runTool, temporaryFolder } from "../support/process.ts";
import { newerCodeIn } from "./older_browser.ts";

const HARMLESS = [
  // The glTF library reads and writes 16-bit floats only for an extension that Gantry lacks.
  ...[".getFloat16(", ".setFloat16("],
  // These `values` are that library's own, and give arrays.
  ...[".values().map(", ".values().map("],
  // Its one caller asks first whether the browser has it.
  "Uint8Array.fromBase64(",
];

systemTest("nothing that a page can load is newer than Chrome 113", async () => {
  using folder = temporaryFolder();
  const entries = ["host/web.ts", "host/viewer/mod.ts", "examples/web/main.ts"];
  const flags = ["--platform=browser", "--code-splitting", "--minify", `--outdir=${folder.path}`];
  const args = ["bundle", `--config=${join(ROOT, "deno.json")}`, ...flags, ...entries];
  await runTool(Deno.execPath(), { args, cwd: ROOT });
  assert.deepEqual(scan(folder.path).sort(), HARMLESS);
});

function scan(folder: string): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => {
    const path = join(folder, name);
    return isDirectory ? scan(path) : newerCodeIn(Deno.readTextFileSync(path));
  });
}

Deno.test("the search finds newer syntax and calls, and passes their older kin", () => {
  const newer = "{using a=b();await using c=d();e.union(f);Map.groupBy(g);h.keys().some(i)}";
  assert.equal(newerCodeIn(newer).length, 5);
  assert.deepEqual(newerCodeIn("groupBy(a);Object.keys(b).some(c);JSON.parse('not using it')"), []);
});
