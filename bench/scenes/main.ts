/**
 * Draws the same scenes with Gantry, three.js, Babylon.js, PlayCanvas and hand-written WebGPU, and
 * holds the results against Gantry's targets. See `deno task bench --help`.
 *
 * @module
 */
import { bundle } from "./bundle.ts";
import { type Options, parseOptions, USAGE } from "./options.ts";
import { type Case, type CaseName, CASES, type ContenderName, programOf } from "./plan.ts";
import {
  formatResult,
  formatVerdict,
  type Report,
  type Result,
  RESULT_HEADING,
  VERDICT_HEADING,
} from "./results.ts";
import { Runner } from "./runner.ts";
import { judge } from "./targets.ts";

/** A packed runner finds the contenders' bundles beside itself. */
const PACKED = import.meta.url.endsWith(".js");

type Heat = readonly [CaseName, ContenderName];

function heatsOf({ cases, contenders }: Options): Heat[] {
  const heats = cases.flatMap((name) =>
    (CASES[name] as Case).contenders
      .filter((contender) => contenders.includes(contender))
      .map((contender): Heat => [name, contender])
  );
  if (heats.length > 0) return heats;
  throw new Error(`None of ${contenders.join(", ")} competes in ${cases.join(", ")}`);
}

/** Returns whether every contender ran and drew the right picture. */
async function race(heats: Heat[], runner: Runner): Promise<boolean> {
  const { width, height, json, pictures } = runner.options;
  const results: Result[] = [];
  const save = async (): Promise<void> => {
    const machine = { adapter: runner.adapter ?? "no adapter", deno: Deno.version.deno };
    const report: Report = { ...machine, width, height, results, targets: judge(results) };
    if (json) await Deno.writeTextFile(json, JSON.stringify(report, null, 2) + "\n");
  };
  if (pictures) await Deno.mkdir(pictures, { recursive: true });

  console.log(RESULT_HEADING);
  for (const heat of heats) {
    const result = await runner.run(...heat);
    console.log(formatResult(result));
    results.push(result);
    // After each result, so that a run that is cut short loses nothing.
    await save();
  }
  console.log(
    `\n${runner.adapter ?? "No adapter"}, ${width}x${height}, Deno ${Deno.version.deno}\n`,
  );
  const verdicts = judge(results).filter(({ met }) => met !== undefined);
  console.log([VERDICT_HEADING, ...verdicts.map(formatVerdict)].join("\n"));
  return results.every(({ fault }) => !fault);
}

async function main(options: Options, heats: Heat[]): Promise<number> {
  const programs = heats.map((heat) => programOf(...heat));
  if (options.pack) {
    if (PACKED) throw new Error("Cannot pack a packed benchmark: run --pack in the source tree");
    await bundle(["main", ...programs], options.pack);
    return 0;
  }
  const scratch = await Deno.makeTempDir({ prefix: "gantry-bench-" });
  try {
    if (!PACKED) await bundle(programs, scratch);
    const runner = new Runner(options, PACKED ? import.meta.dirname! : scratch, scratch);
    return await race(heats, runner) ? 0 : 1;
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

try {
  Deno.exitCode = 2; // Until the call is known to be right.
  const options = parseOptions(Deno.args);
  const heats = heatsOf(options);
  Deno.exitCode = 1;
  if (options.help) console.log(USAGE);
  Deno.exitCode = options.help ? 0 : await main(options, heats);
} catch (error) {
  console.error((error as Error).message);
}
