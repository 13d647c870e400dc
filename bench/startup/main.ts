/**
 * How long Gantry takes to show its first frame, beside a bare Deno program that draws the same.
 * Each is timed as a whole process, from its start to its exit after one frame, in turns. A first
 * run has no survey cache; Deno's own module cache is always warm. A missed target fails.
 *
 *     deno run --allow-env --allow-read --allow-write --allow-run --allow-sys \
 *       bench/startup/main.ts [--runs N] [--program FILE]
 */

import { parseArgs } from "../../host/cli/parse_args.ts";
import { startDisplay } from "../../tests/support/display.ts";
import { runDeno, temporaryFolder } from "../../tests/support/process.ts";

const TARGETS = { "first run": 3, "later run": 1.25 } as const;

const { values } = parseArgs({
  options: {
    runs: { type: "string", default: "15" },
    program: { type: "string", default: "main.ts" },
  },
});
await using display = Deno.env.get("DISPLAY") ? undefined : await startDisplay();
using caches = temporaryFolder();

/** Mesa's shader cache would follow XDG_CACHE_HOME, and is not what a first run is about. */
async function time(program: string, cache: string): Promise<number> {
  const env = {
    ...Deno.env.toObject(),
    ...display?.env,
    XDG_CACHE_HOME: `${caches.path}/${cache}`,
    XDG_CONFIG_HOME: `${caches.path}/config`,
    MESA_SHADER_CACHE_DIR: `${caches.path}/shaders`,
  };
  const start = performance.now();
  const { status, stderr } = await runDeno(program, { args: ["--frames", "1"], env });
  if (status !== 0) throw new Error(`${program} ended with status ${status}\n${stderr}`);
  return performance.now() - start;
}

const times = {
  "bare Deno": [] as number[],
  "first run": [] as number[],
  "later run": [] as number[],
};
// The round before the first fills Deno's module cache, and is not counted.
for (let round = 0; round <= Number(values.runs); round++) {
  times["bare Deno"].push(await time("bench/startup/bare.ts", "bare"));
  times["first run"].push(await time(values.program, `round-${round}`));
  times["later run"].push(await time(values.program, `round-${round}`));
}

const counted = (all: number[]): number[] => all.slice(1).sort((a, b) => a - b);
const median = (all: number[]): number => counted(all)[counted(all).length >> 1];
const row = (name: keyof typeof times): string =>
  `${name.padEnd(10)} ${median(times[name]).toFixed(0).padStart(5)} ms ` +
  `(fastest ${counted(times[name])[0].toFixed(0)})`;

console.log(`Start to exit after one frame; median of ${values.runs} runs`);
console.log(row("bare Deno"));
for (const name of ["first run", "later run"] as const) {
  const ratio = median(times[name]) / median(times["bare Deno"]);
  const met = ratio <= TARGETS[name];
  console.log(
    `${row(name)}  ${ratio.toFixed(2)}x, target ${TARGETS[name]}x: ${met ? "met" : "MISSED"}`,
  );
  if (!met) Deno.exitCode = 1;
}
