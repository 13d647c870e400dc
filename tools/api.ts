/**
 * `deno task api`: records the public API in tests/api/api.txt, unless it would break a program that
 * was written against tests/api/released.txt. `--release` makes it the released API too.
 *
 * @module
 */

import config from "../deno.json" with { type: "json" };
import { findBreaks } from "./api_compatibility.ts";
import { declareApi } from "./api_declarations.ts";
import { fail } from "./deno.ts";
import { ROOT } from "./source_files.ts";

const RECORD = "tests/api/api.txt";
const RELEASED = "tests/api/released.txt";

if (Deno.args.some((arg) => arg !== "--release")) fail("Usage: deno task api [--release]", 2);
const api = declareApi(ROOT, config.exports);
const breaks = findBreaks(Deno.readTextFileSync(ROOT + RELEASED), api);
if (breaks.length > 0) {
  fail(
    `Cannot record the API: it breaks programs that use the last release.\n  ${
      breaks.join("\n  ")
    }\nRestore what is gone, and make new options optional.`,
  );
}
for (const path of Deno.args.length > 0 ? [RECORD, RELEASED] : [RECORD]) {
  Deno.writeTextFileSync(ROOT + path, api);
  console.log(`Wrote ${path}`);
}
