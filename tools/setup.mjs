// `npm start` and `npm test`: installs what is missing, then runs the Deno task of that name.
// It runs on Node alone, before anything is installed.

import { spawn, spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { constants } from "node:os";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { installSystemPackages } from "./system_packages.mjs";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
/** Not in package.json: as a dependency there, `deno task` would run it in place of itself. */
const DENO_VERSION = "2.9.6";
/** A prefix of its own, so that npm neither runs this package's scripts nor writes its lock file. */
const DENO_PREFIX = join(ROOT, "node_modules", ".gantry");

/** @type {(message: string) => never} */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/** @returns {string | undefined} A Deno of the pinned version, from an earlier set-up or PATH. */
function findDeno() {
  const scope = join(DENO_PREFIX, "node_modules", "@deno");
  const binary = process.platform === "win32" ? "deno.exe" : "deno";
  const installed = existsSync(scope) ? readdirSync(scope) : [];
  return [...installed.map((target) => join(scope, target, binary)), "deno"].find((deno) =>
    spawnSync(deno, ["--version"], { encoding: "utf8" }).stdout?.startsWith(`deno ${DENO_VERSION} `)
  );
}

/** @returns {string} The path of the Deno that it installed. */
function installDeno() {
  console.error(`Installing Deno ${DENO_VERSION} from npm into ${DENO_PREFIX}`);
  const { npm_execpath: script } = process.env;
  const [npm, ...args] = script?.endsWith("npm-cli.js") ? [process.execPath, script] : ["npm"];
  args.push("install", `deno@${DENO_VERSION}`, "--prefix", DENO_PREFIX, "--include=optional");
  args.push("--ignore-scripts", "--no-save", "--no-audit", "--no-fund", "--loglevel=error");
  if (spawnSync(npm, args, { stdio: ["ignore", 2, 2] }).status !== 0) {
    fail("Cannot install Deno: npm failed. Check the network and npm's registry, then try again.");
  }
  return findDeno() ?? fail(
    `Cannot install Deno: its npm package has no binary that runs on this ${process.platform} ` +
      `${process.arch} system. Install Deno ${DENO_VERSION} from https://deno.com, then try again.`,
  );
}

/** @type {(deno: string, task: string, args: string[]) => void} */
function runTask(deno, task, args) {
  // Tests and tools that call `deno` by name must get this one.
  if (deno !== "deno") process.env.PATH = dirname(deno) + delimiter + process.env.PATH;
  const child = spawn(
    deno,
    ["task", "--quiet", "--config", join(ROOT, "deno.json"), task, ...args],
    {
      cwd: process.env.INIT_CWD,
      stdio: "inherit",
    },
  );
  // A terminal sends Ctrl-C to the program itself, and a second one would cut its clean exit short.
  process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
  process.on("SIGTERM", () => child.kill("SIGTERM"));
  child.on("exit", (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));
}

const [task, ...args] = process.argv.slice(2);
if (task !== "run" && task !== "test") fail("Run this as `npm start` or `npm test`.");

// The program can do much without SDL2 or Mesa, and says so when it cannot. The tests need it all.
if (!installSystemPackages(task) && task === "test") process.exit(1);
runTask(findDeno() ?? installDeno(), task, args);
