/**
 * `deno task test`: every check that a change must pass. With arguments, only the tests at those
 * paths; `--filter=TEXT` and the other flags of `deno test` pass through.
 *
 * @module
 */

import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import config from "../deno.json" with { type: "json" };
import { PERMISSION_FLAGS, typedIn } from "./deno.ts";
import { ROOT, sourceFiles } from "./source_files.ts";

/** Loading these programs would download the engines that they measure. */
const PEERS = "bench/cubes/peers";

const TEST_FLAGS = [
  ...PERMISSION_FLAGS,
  "--allow-net=127.0.0.1,localhost",
  "--doc",
  "--parallel",
  `--ignore=${[PEERS, ...config.exclude]}`,
];

/** The checks before the tests, as arguments to `deno`. */
function checks(): Record<string, readonly string[]> {
  return {
    "Formatting": ["fmt", "--check"],
    "Lint": ["lint"],
    "Types": ["check", "--quiet", ...sourceFiles().filter((path) => !path.startsWith(`${PEERS}/`))],
    "Documentation": ["doc", "--lint", ...Object.values(config.exports)],
    "Package": ["publish", "--dry-run", "--allow-dirty", "--quiet"],
    "Tests without permissions": ["test"],
  };
}

/** Runs a check, and shows its output only if it fails. */
async function passes(name: string, args: readonly string[]): Promise<boolean> {
  const start = performance.now();
  const command = new Deno.Command(Deno.execPath(), { args: [...args], cwd: ROOT, stdin: "null" });
  const { success, stdout, stderr } = await command.output();
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`${name} (deno ${args[0]}) ... ${success ? "ok" : "FAILED"} (${seconds}s)`);
  if (!success) console.log(await new Blob([stdout, stderr]).text());
  return success;
}

/** Runs the tests with their output showing, and reads the totals from its last lines. */
async function runTests(selection: readonly string[]): Promise<{ passed: number; failed: number }> {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["test", ...TEST_FLAGS, ...selection, "--", "--no-skips"],
    cwd: ROOT,
    stdin: "null",
    stdout: "piped",
  }).spawn();
  const [shown, kept] = child.stdout.tee();
  const [output, , { success }] = await Promise.all([
    new Response(kept).text(),
    shown.pipeTo(Deno.stdout.writable, { preventClose: true }),
    child.status,
  ]);
  const totals = stripVTControlCharacters(output)
    .matchAll(/^(?:ok|FAILED) \| (\d+) passed.*? \| (\d+) failed/gm).toArray().at(-1);
  const [passed, failed] = [Number(totals?.[1] ?? 0), Number(totals?.[2] ?? 0)];
  // A run that breaks before its totals, as on a type error, or that finds no test, has not passed.
  return { passed, failed: success && passed > 0 ? failed : Math.max(failed, 1) };
}

const failedChecks: string[] = [];
if (Deno.args.length === 0) {
  for (const [name, args] of Object.entries(checks())) {
    if (!await passes(name, args)) failedChecks.push(name);
  }
}

const isPath = (arg: string, i: number): boolean =>
  !arg.startsWith("-") && Deno.args[i - 1] !== "--filter";
const tests = await runTests(
  Deno.args.map((arg, i) => isPath(arg, i) ? resolve(typedIn(), arg) : arg),
);

const failed = tests.failed + failedChecks.length;
if (failedChecks.length > 0) console.log(`Failed checks: ${failedChecks.join(", ")}`);
console.log(`${tests.passed} passed, ${failed} failed`);
Deno.exit(failed === 0 ? 0 : 1);
