/**
 * `deno task test`: every check that a change must pass. With arguments, only the tests at those
 * paths; `--filter=TEXT` and the other flags of `deno test` pass through.
 *
 * @module
 */

import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import config from "../deno.json" with { type: "json" };
import { LEFT_OUT } from "../tests/support/left_out.ts";
import { LOCK_FLAG, PERMISSION_FLAGS, typedIn } from "./deno.ts";
import { ROOT, sourceFiles } from "./source_files.ts";

/** Loading these programs would download the engines that they measure. */
const PEERS = "bench/scenes/peers";

const TEST_FLAGS = [
  LOCK_FLAG,
  ...PERMISSION_FLAGS,
  "--allow-net=127.0.0.1,localhost",
  "--doc",
  "--parallel",
];

const BARE_TESTS = "Tests without permissions";

function ignoring(paths: readonly string[]): string {
  return `--ignore=${[PEERS, ...config.exclude, ...paths]}`;
}

/** The checks before the tests, as arguments to `deno`. */
function checks(): Record<string, readonly string[]> {
  const sources = sourceFiles().filter((path) => !path.startsWith(`${PEERS}/`));
  return {
    "Formatting": ["fmt", "--check"],
    "Lint": ["lint"],
    // The sources, the tests and the examples in comments and docs, in one pass of the compiler.
    "Types": ["test", "--no-run", "--doc", "--quiet", LOCK_FLAG, ignoring([]), ".", ...sources],
    "Documentation": ["doc", "--lint", ...Object.values(config.exports)],
    // The package's own types are checked when tests/packaging builds it.
    "Package": ["publish", "--dry-run", "--no-check", "--allow-dirty", "--quiet"],
  };
}

/** Runs a check, and gives its output if it passes. If it fails, the output is shown instead. */
async function check(name: string, args: readonly string[]): Promise<string | undefined> {
  const start = performance.now();
  const command = new Deno.Command(Deno.execPath(), { args: [...args], cwd: ROOT, stdin: "null" });
  const { success, stdout, stderr } = await command.output();
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`${name} (deno ${args[0]}) ... ${success ? "ok" : "FAILED"} (${seconds}s)`);
  if (success) return stripVTControlCharacters(new TextDecoder().decode(stdout));
  console.log(await new Blob([stdout, stderr]).text());
}

/**
 * Runs a bare `deno test`. Gives the number of tests in each file that skipped none, and so need not
 * run again; or undefined if it failed.
 */
async function runWithoutPermissions(): Promise<Map<string, number> | undefined> {
  const output = await check(BARE_TESTS, ["test", LOCK_FLAG, "--no-check", "--parallel"]);
  if (output === undefined) return undefined;
  const linesByFile = Map.groupBy(
    output.matchAll(/^(\S+_test\.ts) => (.*)$/gm),
    ([, file]) => file,
  );
  const done = new Map<string, number>();
  for (const [file, lines] of linesByFile) {
    // A step's line has its test's name first, and so one part more.
    const results = lines.map(([, , line]) => line.split(" ... "));
    if (!results.every((parts) => parts.at(-1)!.startsWith("ok "))) continue;
    done.set(file, results.filter((parts) => parts.length === 2).length);
  }
  return done;
}

const TOTALS_LINE = /^(?:ok|FAILED) \| (\d+) passed.*? \| (\d+) failed/gm;

interface Totals {
  readonly passed: number;
  readonly failed: number;
  /** The tests that this system cannot run, each with what it needs. */
  readonly leftOut: readonly string[];
}

/** Runs the tests with their output showing, and reads the totals from its last lines. */
async function runTests(flags: readonly string[], done: readonly string[]): Promise<Totals> {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["test", ...TEST_FLAGS, ignoring(done), ...flags, "--", "--no-skips"],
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
  const text = stripVTControlCharacters(output);
  const leftOut = text.matchAll(new RegExp(`${LEFT_OUT}(.*) \\.{3} ignored`, "g"))
    .map(([, name]) => name).toArray();
  const totals = [...text.matchAll(TOTALS_LINE)].at(-1);
  const passed = Number(totals?.[1] ?? 0);
  const failed = Number(totals?.[2] ?? 0);
  // A run that breaks before its totals, as on a type error, or that finds no test, has not passed.
  const isSound = success && passed > 0;
  // Deno counts a test as passed when it returned early for lack of something that it needs.
  return { passed: passed - leftOut.length, failed: isSound ? failed : failed || 1, leftOut };
}

/** The user's arguments, with each path taken from the folder where it was typed. */
function selection(): string[] {
  return Deno.args.map((arg, i) => {
    const isPath = !arg.startsWith("-") && Deno.args[i - 1] !== "--filter";
    return isPath ? resolve(typedIn(), arg) : arg;
  });
}

const isWholeGate = Deno.args.length === 0;
const failedChecks: string[] = [];
let done = new Map<string, number>();
if (isWholeGate) {
  const running = runWithoutPermissions();
  for (const [name, args] of Object.entries(checks())) {
    if (await check(name, args) === undefined) failedChecks.push(name);
  }
  const counts = await running;
  if (counts) done = counts;
  else failedChecks.push(BARE_TESTS);
}
const tests = await runTests(isWholeGate ? ["--no-check"] : selection(), [...done.keys()]);

const passed = done.values().reduce((sum, count) => sum + count, tests.passed);
const failed = tests.failed + failedChecks.length;
if (tests.leftOut.length > 0) {
  console.log(`Left out ${tests.leftOut.length} tests that only Linux can run:`);
  for (const name of tests.leftOut) console.log("  %s", name);
}
if (failedChecks.length > 0) console.log(`Failed checks: ${failedChecks.join(", ")}`);
console.log(`${passed} passed, ${failed} failed`);
Deno.exit(failed === 0 ? 0 : 1);
