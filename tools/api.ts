/**
 * `deno task api`: records additions to the public API in tests/api/api.txt. It refuses to record a
 * removal or a change unless it is given `--breaking`.
 *
 * @module
 */

import config from "../deno.json" with { type: "json" };
import { formatListing, listApi, missingFrom, parseListing } from "./api_listing.ts";
import { fail } from "./deno.ts";
import { ROOT } from "./source_files.ts";

const RECORD = "tests/api/api.txt";

if (Deno.args.some((arg) => arg !== "--breaking")) fail("Usage: deno task api [--breaking]", 2);
const recorded = parseListing(Deno.readTextFileSync(ROOT + RECORD));
const actual = listApi(ROOT, config.exports);
const broken = missingFrom(actual, recorded);
if (broken.length > 0 && Deno.args.length === 0) {
  fail(
    `Cannot record the API: these promises are gone or changed.\n  ${broken.join("\n  ")}\n` +
      "Restore them, or run `deno task api --breaking` for a release that may break its users.",
  );
}
Deno.writeTextFileSync(ROOT + RECORD, formatListing(actual));
console.log(`${RECORD}: ${missingFrom(recorded, actual).length} added, ${broken.length} removed`);
