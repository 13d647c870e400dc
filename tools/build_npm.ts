/**
 * `deno task build:npm`, which npm runs before it packs: writes the library and the command to
 * dist/npm as JavaScript and declarations, since Deno refuses TypeScript under node_modules.
 *
 * Each source file becomes one module, so entry points share their classes, lazy imports stay lazy
 * and the survey's child loads only its own code.
 *
 * @module
 */

import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import simplifier from "npm:meshoptimizer@1.3.0/simplifier" with { type: "text" };
import config from "../deno.json" with { type: "json" };
import { deno, fail } from "./deno.ts";
import { ROOT } from "./source_files.ts";

const OUTPUT = join(ROOT, "dist", "npm");
/**
 * npm builds twice to install from git. With the sources at the same path, Deno's cache then saves
 * the second type check, which is nearly all of a build's time.
 */
const STAGE = join(ROOT, "dist", "stage");
const SHADER_IMPORT = /\.wgsl" with \{\s*type: "text"\s*\}/g;
const SIMPLIFIER_IMPORT = /"[^"]*meshoptimizer[^"]*" with \{\s*type: "text"\s*\}/;
/** `deno pack` makes bare names of imports, but not of what a module resolves by itself. */
const RESOLVED_PACKAGE = /import\.meta\.resolve\("npm:(.+?)@[\d.]+"\)/g;

/** Packs a copy of the sources in which the command is an entry point too. */
async function transpile(): Promise<boolean> {
  for (const path of [...config.publish.include, "deno.lock"]) {
    if (existsSync(ROOT + path)) cpSync(ROOT + path, join(STAGE, path), { recursive: true });
  }
  const exports = { ...config.exports, "./command": "./main.ts" };
  Deno.writeTextFileSync(join(STAGE, "deno.json"), JSON.stringify({ ...config, exports }));
  const pack = ["pack", "--quiet", "--allow-dirty", "--no-source-maps", "--output=package.tgz"];
  return await deno(pack, STAGE) &&
    new Deno.Command("tar", { args: ["-xzf", "package.tgz"], cwd: STAGE, stderr: "inherit" })
      .outputSync().success;
}

/** Copies the modules out. What is imported as text becomes a module too, which any bundler can read. */
function collect(packed: string): void {
  rmSync(OUTPUT, { recursive: true, force: true });
  for (const path of readdirSync(packed, { recursive: true, encoding: "utf8" })) {
    if (!/\.(js|d\.ts|wgsl)$/.test(path)) continue;
    const text = Deno.readTextFileSync(join(packed, path))
      .replaceAll(RESOLVED_PACKAGE, 'import.meta.resolve("$1")');
    if (path.endsWith(".wgsl")) writeAsModule(`${path}.js`, text);
    else write(path, withPlainImports(text));
  }
  writeAsModule("renderer/detail/simplifier_text.js", simplifier);
  write("deno.json", JSON.stringify({ version: config.version }));
}

function withPlainImports(code: string): string {
  return code.replaceAll(SHADER_IMPORT, '.wgsl.js"').replace(
    SIMPLIFIER_IMPORT,
    '"./simplifier_text.js"',
  );
}

function writeAsModule(path: string, text: string): void {
  write(path, `export default ${JSON.stringify(text)};\n`);
}

function write(path: string, text: string): void {
  Deno.mkdirSync(join(OUTPUT, path, ".."), { recursive: true });
  Deno.writeTextFileSync(join(OUTPUT, path), text);
}

const removeStage = (): void => rmSync(STAGE, { recursive: true, force: true });
removeStage();
addEventListener("unload", removeStage);
if (!await transpile()) fail("Cannot build the npm package: fix the errors above.");
collect(join(STAGE, "package"));
