/**
 * How long Gantry takes to show its first frame, beside a bare Deno program that draws the same.
 * Each is timed as a whole process, from its start to its exit after one frame, in turns. A first
 * run has no survey cache; Deno's own caches are always warm. A missed target fails.
 *
 *     deno task bench:startup [--runs N] [--program FILE]
 */

import config from "../../deno.json" with { type: "json" };
import { startDisplay } from "../../tests/support/display.ts";
import { parseArgs } from "../../tests/support/parse_args.ts";
import { type DenoOptions, runDeno, temporaryFolder } from "../../tests/support/process.ts";

type Launch = Pick<DenoOptions, "env" | "denoFlags">;

/** A program, started in one way. */
interface Case extends Launch {
  readonly name: string;
  readonly program: string;
  /** The most that it may take, against the bare program. */
  readonly target?: number;
  readonly times: number[];
}

const { values: { runs, program } } = parseArgs({
  options: {
    runs: { type: "string", default: "31" },
    program: { type: "string", default: "main.ts" },
  },
});
await using display = Deno.env.get("DISPLAY") ? undefined : await startDisplay();
using caches = temporaryFolder();

/** What a task sets besides permissions. */
function launchOf(task: string): Launch {
  const [variables, flags] = task.split(/ ?deno run /).map((part) => part.split(" "));
  return {
    env: Object.fromEntries(variables.filter(Boolean).map((word) => word.split(/=(.*)/))),
    denoFlags: flags.filter((word) => /^--(?!allow-)/.test(word)),
  };
}

/** Both programs start in the same way, and a round's first run leaves its survey to the next. */
function casesWith(launch: Launch, first?: number, later?: number): Case[] {
  return [
    { name: "bare Deno", program: "bench/startup/bare.ts", ...launch, times: [] },
    { name: "first run", program, ...launch, target: first, times: [] },
    { name: "later run", program, ...launch, target: later, times: [] },
  ];
}

const GROUPS: Readonly<Record<string, readonly Case[]>> = {
  "Started as by `deno task run`": casesWith(launchOf(config.tasks.run), 3, 1.25),
  "Started by `deno run`, with only permissions": casesWith({}),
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
  for (const [group, cases] of Object.values(GROUPS).entries()) {
    for (const each of cases) {
      const ms = await time(each, group, round);
      if (round > 0) each.times.push(ms);
    }
  }
}

const median = ({ times }: Case): number => times.toSorted((a, b) => a - b)[times.length >> 1];
const bareMs = Math.min(...Object.values(GROUPS).map(([bare]) => median(bare)));

console.log(`Start to exit after one frame; median of ${runs} runs, against the quicker bare one`);
for (const [title, cases] of Object.entries(GROUPS)) {
  console.log(`\n${title}`);
  for (const each of cases) {
    const { name, target, times } = each, ratio = median(each) / bareMs;
    const missed = target !== undefined && ratio > target;
    console.log(
      `  ${name} ${median(each).toFixed(0).padStart(5)} ms ` +
        `(fastest ${Math.min(...times).toFixed(0)})  ${ratio.toFixed(2)}x` +
        (target === undefined ? "" : `, target ${target}x: ${missed ? "MISSED" : "met"}`),
    );
    if (missed) Deno.exitCode = 1;
  }
}
