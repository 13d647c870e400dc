// package.json's scripts: installs what is missing, then runs the Deno task of the given name.
// It runs on Node alone, before anything is installed.

import { spawnSync } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { becomeDeno, DENO_VERSION, denoFromNpm, denoOnPath, fail, ROOT } from "./launch.mjs";
import { installMacSdl } from "./macos_sdl.mjs";
import { installSystemPackages } from "./system_packages.mjs";
import { installWindowsSdl } from "./windows_sdl.mjs";

/** A prefix of its own, so that npm neither runs this package's scripts nor writes its lock file. */
const DENO_PREFIX = join(ROOT, "node_modules", ".gantry");

/** @returns {string} The path of the Deno that it installed. */
function installDeno() {
  console.error(`Installing Deno ${DENO_VERSION} from npm into ${DENO_PREFIX}`);
  const { npm_execpath: script } = process.env;
  const [npm, ...args] = script?.endsWith("npm-cli.js") ? [process.execPath, script] : ["npm"];
  args.push("install", `deno@${DENO_VERSION}`, "--prefix", DENO_PREFIX, "--include=optional");
  args.push("--ignore-scripts", "--no-save", "--no-audit", "--no-fund", "--loglevel=error");
  // These would be inherited from the npm command that is running this script.
  args.push("--no-global", "--no-dry-run");
  if (spawnSync(npm, args, { stdio: ["ignore", 2, 2] }).status !== 0) {
    fail("Cannot install Deno: npm failed. Check the network and npm's registry, then try again.");
  }
  return denoFromNpm(DENO_PREFIX) ?? fail(
    `Cannot install Deno: its npm package has no binary for this ${process.platform} ` +
      `${process.arch} system. Install Deno ${DENO_VERSION} from https://deno.com, then try again.`,
  );
}

const [task, ...args] = process.argv.slice(2);
if (!task) fail("Run this as `npm start` or `npm test`.");

// The program can do much without SDL2 or Mesa, and says so when it cannot. The tests need it all.
const install = { win32: installWindowsSdl, darwin: installMacSdl }[process.platform] ??
  installSystemPackages;
if (task === "run") await install(task);
if (task.startsWith("test") && !await install("test")) process.exit(1);

// Node looks for packages in parent folders too, so this also finds what `npm install` brought.
const deno = denoFromNpm(DENO_PREFIX) ?? denoOnPath() ?? installDeno();
// Tests and tools that call `deno` by name must get this one.
if (deno !== "deno") process.env.PATH = dirname(deno) + delimiter + process.env.PATH;
const config = join(ROOT, "deno.json");
becomeDeno(deno, ["task", "--quiet", "--config", config, task, ...args], process.env.INIT_CWD);
