#!/usr/bin/env node
// The `gantry` command of the npm package.

import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { becomeDeno, DENO_VERSION, denoFromNpm, denoOnPath, fail, ROOT } from "./launch.mjs";

const main = join(ROOT, "dist", "npm", "main.js");
if (!existsSync(main)) {
  fail(
    `Cannot start Gantry: ${main} has not been built. Install it again without --ignore-scripts, ` +
      "or run `npm run prepare` in a checkout.",
  );
}

const deno = denoFromNpm(ROOT) ?? denoOnPath() ?? fail(
  `Cannot start Gantry: npm installed no Deno for this ${process.platform} ${process.arch} system. ` +
    `Install Gantry again with --include=optional, or put Deno ${DENO_VERSION} on PATH.`,
);

// The working folder may be a project of the user's, whose settings are not meant for Gantry.
const ISOLATION = ["--no-config", "--no-lock", "--node-modules-dir=manual"];
const PERMISSIONS = ["ffi", "env", "read", "write", "run", "sys"].map((name) => `--allow-${name}`);

// npm names a script's starting folder here, but a path given to this command is relative to its own.
delete process.env.INIT_CWD;
// docs/performance.md says how these shorten a start. The survey's child inherits a variable.
const V8_FLAGS = ["--no-lazy", "--min-semi-space-size=8"];
process.env.DENO_V8_FLAGS = [...V8_FLAGS, process.env.DENO_V8_FLAGS].filter(Boolean).join();
becomeDeno(deno, [
  ...["run", "--quiet", "--no-prompt", "--unstable-webgpu", ...ISOLATION, ...PERMISSIONS],
  main,
  ...process.argv.slice(2),
]);
