/**
 * Thumbnails of many models in one run, beside a separate run for each. The one run must take at
 * most a quarter of the time. Without a folder the models are generated: boxes, textured squares and
 * terrains of up to 50,000 triangles. Both sides are whole processes, with warm caches. Where
 * the CPU draws, it takes minutes.
 *
 *     deno task bench:thumbnails [FOLDER] [--count N] [--size WxH]
 */

import { readdirSync } from "node:fs";
import { extname, join } from "node:path";
import { boxGlb, GltfBuilder, png, terrainGlb } from "../../tests/support/gltf.ts";
import { parseArgs } from "../../tests/support/parse_args.ts";
import { runDeno, temporaryFolder } from "../../tests/support/process.ts";
import { typedPath } from "../command.ts";
import { RUN_TASK } from "../launch.ts";

const TARGET = 0.25;
const TEXTURE_EDGE = 256;
const LAUNCH = { ...RUN_TASK, timeoutMs: 600_000 };

const { values: { count, size }, positionals: [folder] } = parseArgs({
  options: {
    count: { type: "string", default: "100" },
    size: { type: "string", default: "1600x900" },
  },
  allowPositionals: true,
});
if (!/^[1-9]\d*$/.test(count)) {
  console.error("Give --count a whole number of at least 1.");
  Deno.exit(2);
}
using scratch = temporaryFolder();

function texturedQuad(seed: number): Uint8Array {
  const texels = Array.from(
    { length: TEXTURE_EDGE ** 2 },
    (_, at) => [at % 256, (at >> 8) % 256, seed % 256, 255],
  );
  const file = new GltfBuilder();
  const baseColorTexture = { index: file.texture(png(TEXTURE_EDGE, texels)) };
  const material = file.add("materials", { pbrMetallicRoughness: { baseColorTexture } });
  file.show(file.quad({ material }));
  return file.glb();
}

function generated(index: number): string {
  const share = (index + 1) / Number(count);
  const kinds = [
    () => boxGlb([share, 0.3, 1 - share, 1]),
    () => texturedQuad(index),
    () => terrainGlb(Math.ceil(50_000 * share)),
  ];
  const path = join(scratch.path, `model-${index}.glb`);
  Deno.writeFileSync(path, kinds[index % kinds.length]());
  return path;
}

function modelsUnder(typed: string): string[] {
  const root = typedPath(typed);
  return readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((path) => [".glb", ".gltf"].includes(extname(path).toLowerCase()))
    .sort().slice(0, Number(count)).map((path) => join(root, path));
}

/** The seconds that the command takes. */
async function time(...args: string[]): Promise<number> {
  const env = { ...LAUNCH.env, XDG_CACHE_HOME: scratch.path };
  const started = performance.now();
  const run = await runDeno("main.ts", { ...LAUNCH, env, args: [...args, "--size", size] });
  if (run.status !== 0) throw new Error(run.stderr);
  return (performance.now() - started) / 1000;
}

const models = folder
  ? modelsUnder(folder)
  : Array.from({ length: Number(count) }, (_, index) => generated(index));
const alone = (model: string): Promise<number> =>
  time(model, "--headless", "--screenshot", join(scratch.path, "alone.png"));

await alone(models[0]);
let separate = 0;
for (const [index, model] of models.entries()) {
  const seconds = await alone(model);
  separate += seconds;
  console.error(`[${index + 1}/${models.length}] a run of its own took ${seconds.toFixed(2)} s`);
}
console.error("Now all of them in one run.");
const together = await time(...models, "--output", join(scratch.path, "pictures"));
const share = together / separate;
console.log(`${models.length} models at ${size}`);
console.log(`  a run for each  ${separate.toFixed(1)} s`);
console.log(`  one run         ${together.toFixed(1)} s`);
console.log(`  share           ${share.toFixed(3)}, against at most ${TARGET}`);
Deno.exitCode = share <= TARGET ? 0 : 1;
