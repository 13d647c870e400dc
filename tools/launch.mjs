// How Node finds Gantry's Deno and hands over to it.

import { spawn, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

/** The root of the checkout or of the installed package. */
export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** @type {(path: string) => Record<string, any>} */
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/**
 * The only place where Deno's version is pinned. It is an optional dependency because Deno ignores
 * those. It would download an ordinary one, and `deno task` would then run that copy.
 *
 * @type {string}
 */
export const DENO_VERSION = readJson(join(ROOT, "package.json")).optionalDependencies.deno;

/** @type {(message: string) => never} */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** @type {(file: string) => string | undefined} */
export function findOnPath(file) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, file)).find(existsSync);
}

/**
 * The binary that npm installed for `folder`. It comes straight from the platform's package, since
 * npm may not have run the script that links it.
 *
 * @type {(folder: string) => string | undefined}
 */
export function denoFromNpm(folder) {
  const { platform, arch } = process;
  const target = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;
  try {
    const deno = createRequire(join(folder, "package.json")).resolve("deno/package.json");
    const manifest = createRequire(deno).resolve(`${target}/package.json`);
    if (readJson(manifest).version !== DENO_VERSION) return undefined;
    return join(dirname(manifest), platform === "win32" ? "deno.exe" : "deno");
  } catch {
    return undefined;
  }
}

/** @returns {"deno" | undefined} The command, if PATH has the pinned version. */
export function denoOnPath() {
  const { stdout } = spawnSync("deno", ["--version"], { encoding: "utf8" });
  return stdout?.startsWith(`deno ${DENO_VERSION} `) ? "deno" : undefined;
}

/**
 * Runs Deno as if it were this process: it gets the signals, and this ends as it ends.
 *
 * @type {(deno: string, args: string[], cwd?: string) => void}
 */
export function becomeDeno(deno, args, cwd) {
  const env = { DENO_NO_UPDATE_CHECK: "1", ...process.env };
  const child = spawn(deno, args, { cwd, env, stdio: "inherit" });
  // A terminal already sends Ctrl-C to the child, and a second one would interrupt its clean exit.
  // On Windows the console signals every process, and a forwarded signal could only kill.
  const forward = (signal) => process.platform === "win32" || child.kill(signal);
  process.on("SIGINT", () => process.stdin.isTTY || forward("SIGINT"));
  for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => forward(signal));
  child.on("error", (error) => fail(`Cannot start Deno: ${error.message}`));
  child.on("exit", (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));
}
