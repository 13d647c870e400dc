/**
 * `deno task compile [PROGRAM] [FLAGS]`: makes one binary of the `gantry` command, or of a program
 * that uses the library, with its permissions baked in. Flags go to `deno compile`.
 *
 * Nothing needs `--include`: shaders, the font and the survey's child are in the module graph, and
 * the decoders' WebAssembly is in their npm packages.
 *
 * @module
 */

import { join } from "node:path";
import { deno, fail, LOCK_FLAG, PERMISSION_FLAGS, typedIn } from "./deno.ts";
import { ROOT } from "./source_files.ts";

const flags = [...Deno.args];
const program = flags[0]?.startsWith("-") === false ? flags.shift() : undefined;
const stray = flags.find((flag, i) =>
  /\.[jt]sx?$/.test(flag) && !/^-/.test(flag) && !/^--(in|ex)clude$/.test(flags[i - 1])
);
if (stray) {
  fail(`Cannot compile: name ${stray} first, as in \`deno task compile ${stray} FLAGS\`.`, 2);
}

if (program === undefined) {
  flags.push(`--config=${join(ROOT, "deno.json")}`, LOCK_FLAG);
  if (!flags.some((flag) => /^(-o|--output)(=|$)/.test(flag))) {
    flags.push(`--output=${join(ROOT, "dist", "gantry")}`);
  }
}
const needs = [...PERMISSION_FLAGS, "--unstable-webgpu", "--exclude-unused-npm"];
if (!await deno(["compile", ...needs, ...flags, program ?? join(ROOT, "main.ts")], typedIn())) {
  fail(
    "Cannot compile: see the error above. If Deno could not download its runtime, set DENORT_BIN " +
      `to a denort ${Deno.version.deno}, or use \`deno task bundle\`, which needs none.`,
  );
}
