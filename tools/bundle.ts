/**
 * `deno task bundle [--output FOLDER] [PROGRAM]`: makes a folder that runs with Deno alone, offline.
 * It holds the program as one file, and the decoders' WebAssembly.
 *
 * @module
 */

import { existsSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { parseArgs } from "../tests/support/parse_args.ts";
import manifest from "../package.json" with { type: "json" };
import { WASM_FILES } from "../scene/gltf/decoders/wasm.ts";
import { deno, fail, LOCK_FLAG, PERMISSION_FLAGS, typedIn } from "./deno.ts";
import { ROOT } from "./source_files.ts";

const USAGE = "Usage: deno task bundle [--output FOLDER] [PROGRAM]";
const VERSIONS = { ...manifest.dependencies, ...manifest.optionalDependencies };

function parseCommand(): { program: string; folder: string } {
  try {
    const { values: { output }, positionals: [program, extra] } = parseArgs({
      args: Deno.args,
      options: { output: { type: "string", short: "o" } },
      allowPositionals: true,
    });
    if (extra !== undefined) throw new Error("Name one program at most.");
    return {
      program: program ? resolve(typedIn(), program) : join(ROOT, "main.ts"),
      folder: output ? resolve(typedIn(), output) : join(ROOT, "dist", "bundle"),
    };
  } catch (error) {
    fail(`${(error as Error).message}\n${USAGE}`, 2);
  }
}

/** Where Deno keeps an npm package that the library depends on, fetching it if need be. */
async function packageFolder(name: keyof typeof VERSIONS): Promise<string> {
  const version = VERSIONS[name];
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["info", "--json", `npm:${name}@${version}`],
    cwd: ROOT,
    stderr: "inherit",
  }).output();
  // Not by its key, which also names the package's peers.
  const packages: { name: string; version: string; localPath: string }[] = Object.values(
    JSON.parse(new TextDecoder().decode(stdout)).npmPackages,
  );
  return packages.find((it) => it.name === name && it.version === version)!.localPath;
}

const { program, folder } = parseCommand();
if (!existsSync(program)) fail(`Cannot bundle ${program}: there is no such file.`, 2);
const script = `${basename(program, extname(program))}.js`;
if (join(folder, script) === program) {
  fail(`Cannot bundle ${program}: the bundle would replace it; choose another --output.`, 2);
}
// In the program's own folder, Deno finds the program's own configuration.
const flags = ["--quiet", `--output=${join(folder, script)}`];
if (program === join(ROOT, "main.ts")) flags.push(LOCK_FLAG);
if (!await deno(["bundle", ...flags, program], dirname(program))) {
  fail(`Cannot bundle ${program}: fix the errors above.`);
}
for (const wasm of Object.values(WASM_FILES)) {
  const source = join(await packageFolder(wasm.package), wasm.folder, wasm.name);
  await Deno.copyFile(source, join(folder, wasm.name));
}
console.error(
  "Run it with: deno run --unstable-webgpu %s %s",
  PERMISSION_FLAGS.join(" "),
  join(folder, script),
);
