/**
 * How long Gantry takes to show its first frame, beside a bare Deno program that draws the same.
 * Each is timed as a whole process, from its start to its exit after one frame, in turns. A first
 * run has no survey cache; Deno's own caches are always warm. Only the task has
 * targets, and a missed one fails.
 *
 *     deno task bench:startup [--runs N] [--program FILE]
 */

import { startDisplay } from "../../tests/support/display.ts";
import { parseArgs } from "../../tests/support/parse_args.ts";
import { runDeno, temporaryFolder } from "../../tests/support/process.ts";
import { type Launch, RUN_TASK } from "../launch.ts";

/** A program, started in one way. */
interface Case extends Launch {
  readonly name: string;
  readonly program: string;
  /** The most that it should take, against the bare program. */
  readonly target?: number;
  readonly times: number[];
}

const BARE = "bench/startup/bare.ts";
/** The work of SDL's that Gantry's command skips, and that a bare program could be told to. */
const NO_TEXT_INPUT = { XCOMPOSEFILE: "/dev/null", DBUS_SESSION_BUS_ADDRESS: "disabled:" };

const { values: { runs, program } } = parseArgs({
  options: {
    runs: { type: "string", default: "31" },
    program: { type: "string", default: "main.ts" },
  },
});
if (!/^[1-9]\d*$/.test(runs)) {
  console.error("Give --runs a whole number of at least 1.");
  Deno.exit(2);
}
await using display = Deno.env.get("DISPLAY") ? undefined : await startDisplay();
using caches = temporaryFolder();

/** Both programs start in the same way, and a round's first run leaves its survey to the next. */
function casesWith(launch: Launch, targets?: { first: number; later: number }): Case[] {
  return [
    { name: "bare Deno", program: BARE, ...launch, times: [] },
    { name: "first run", program, ...launch, target: targets?.first, times: [] },
    { name: "later run", program, ...launch, target: targets?.later, times: [] },
  ];
}

const byTask = casesWith(RUN_TASK, { first: 3, later: 1.35 });
const plain = casesWith({});
const GROUPS: Readonly<Record<string, readonly Case[]>> = {
  "Started as by `deno task run`": byTask,
  "Started by `deno run`, with only permissions": plain,
  "The same, with SDL's text input off": [{
    name: "bare Deno",
    program: BARE,
    env: NO_TEXT_INPUT,
    times: [],
  }],
};

async function time(each: Case, group: number, round: number): Promise<number> {
  const { program, denoFlags } = each;
  const env = {
    ...Deno.env.toObject(),
    ...display?.env,
    ...each.env,
    // V8 throws away code that was compiled under other flags.
    DENO_DIR: `${caches.path}/deno-${group}`,
    XDG_CACHE_HOME: `${caches.path}/survey-${group}-${round}`,
    XDG_CONFIG_HOME: `${caches.path}/config`,
    // This would follow XDG_CACHE_HOME, and is not what a first run is about.
    MESA_SHADER_CACHE_DIR: `${caches.path}/shaders`,
  };
  const start = performance.now();
  const { status, stderr } = await runDeno(program, { args: ["--frames", "1"], env, denoFlags });
  if (status !== 0) throw new Error(`${program} ended with status ${status}\n${stderr}`);
  return performance.now() - start;
}

// Round 0 fills Deno's caches, and is not counted.
for (let round = 0; round <= Number(runs); round++) {
  console.error(round === 0 ? "Filling the caches" : `Round ${round} of ${runs}`);
  for (const [group, cases] of Object.values(GROUPS).entries()) {
    for (const each of cases) {
      const ms = await time(each, group, round);
      if (round > 0) each.times.push(ms);
    }
  }
}

const median = ({ times }: Case): number => times.toSorted((a, b) => a - b)[times.length >> 1];
const bareMs = Math.min(median(byTask[0]), median(plain[0]));

console.log(`Start to exit after one frame; median of ${runs} runs`);
for (const [title, cases] of Object.entries(GROUPS)) {
  console.log(`\n${title}`);
  for (const each of cases) {
    const { name, target, times } = each;
    const ms = median(each);
    const ratio = ms / bareMs;
    const missed = target !== undefined && ratio > target;
    const verdict = target === undefined ? "" : `, target ${target}x: ${missed ? "MISSED" : "met"}`;
    console.log(
      `  ${name} ${ms.toFixed(0).padStart(5)} ms (fastest ${Math.min(...times).toFixed(0)})  ` +
        `${ratio.toFixed(2)}x${verdict}`,
    );
    if (missed) Deno.exitCode = 1;
  }
}
