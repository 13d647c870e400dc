/**
 * Times models as a viewer shows them, with everything on. See `deno task bench:viewing --help`.
 *
 * @module
 */
import { basename, join } from "node:path";
import { encode as encodePng } from "npm:fast-png@8.0.0";
import { parseArgs } from "../../../tests/support/parse_args.ts";
import { judgeOnGpu, typedPath } from "../../command.ts";
import { bundle, bundlePath } from "../bundle.ts";
import { clock } from "../job.ts";
import type { Viewed, Viewing } from "./contest.ts";

const USAGE = `Usage: deno task bench:viewing --environment FILE.hdr [--race MODEL] [MODEL...]

Each draws with the environment as light and sky, 4 samples, ambient occlusion, bloom and ACES.

  MODEL               Time from the start of a process to this model's first frame
  --race MODEL        Time this model's frames beside three.js's. It must have no compression
  --size WxH          The picture's size (1920x1080)
  --seconds S         How long each draws in the race (4)
  --pictures FOLDER   Save each picture as PNG
  --pack FOLDER       Run nothing, but bundle the runner and the viewers for another machine:
                      deno run -A --unstable-webgpu FOLDER/main.js [flags]

The exit status is 1 when a viewer fails, or when a target is missed on a real GPU.`;

const PROGRAMS = { "Gantry": "viewing/gantry", "three.js": "peers/three_viewer" } as const;
const FIRST_FRAME_MS = 2000;
const STARTS = 3;
/** In 8-bit levels. Two honest pictures of one scene are well within it. */
const MAX_DIFFERENCE = 15;

/** A packed runner finds the viewers' bundles beside itself. */
const PACKED = import.meta.url.endsWith(".js");

const { values: flags, positionals: models } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: {
    environment: { type: "string" },
    race: { type: "string" },
    size: { type: "string", default: "1920x1080" },
    seconds: { type: "string", default: "4" },
    pictures: { type: "string" },
    pack: { type: "string" },
    help: { type: "boolean" },
  },
});
const [width, height] = flags.size.split("x").map(Number);

interface Run extends Viewed {
  readonly firstFrameMs: number;
  readonly pixels: Uint8Array;
}

async function run(
  scratch: string,
  viewer: keyof typeof PROGRAMS,
  given: Pick<Viewing, "model" | "seconds" | "subject">,
): Promise<Run> {
  const pixelsFile = join(scratch, "pixels");
  const paths = { model: typedPath(given.model), environment: typedPath(flags.environment!) };
  const job: Viewing = { ...given, ...paths, width, height, pixelsFile };
  const program = bundlePath(PACKED ? import.meta.dirname! : scratch, PROGRAMS[viewer]);
  const start = clock();
  const { success, stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "--unstable-webgpu", "--no-config", program, JSON.stringify(job)],
    stderr: "inherit",
  }).output();
  const name = basename(given.model);
  if (!success) throw new Error(`Cannot time ${name} in ${viewer}: see the message above`);
  const viewed: Viewed = JSON.parse(new TextDecoder().decode(stdout).trim().split("\n").at(-1)!);
  const pixels = await Deno.readFile(pixelsFile);
  if (flags.pictures) {
    await Deno.mkdir(typedPath(flags.pictures), { recursive: true });
    const file = join(typedPath(flags.pictures), `${name}-${viewer}.png`);
    await Deno.writeFile(file, encodePng({ width, height, data: pixels }));
  }
  return { ...viewed, firstFrameMs: viewed.firstFrameAt - start, pixels };
}

function judge({ adapter, software }: Viewed, claim: string, holds: boolean): void {
  console.log();
  judgeOnGpu(`${claim}, at ${flags.size} on ${adapter}`, holds, software);
  console.log();
}

async function timeFirstFrames(scratch: string): Promise<void> {
  console.log(`| Model | First frame ms, median of ${STARTS} | Slowest |\n| --- | --- | --- |`);
  const medians: Run[] = [];
  for (const model of models) {
    const runs: Run[] = [];
    while (runs.length < STARTS) runs.push(await run(scratch, "Gantry", { model, seconds: 0 }));
    runs.sort((a, b) => a.firstFrameMs - b.firstFrameMs);
    medians.push(runs[STARTS >> 1]);
    const times = [runs[STARTS >> 1], runs.at(-1)!].map((it) => it.firstFrameMs.toFixed(0));
    console.log(`| ${basename(model)} | ${times.join(" | ")} |`);
  }
  const holds = medians.every(({ firstFrameMs }) => firstFrameMs <= FIRST_FRAME_MS);
  judge(medians[0], `every first frame comes within ${FIRST_FRAME_MS} ms`, holds);
}

async function race(scratch: string, model: string): Promise<void> {
  const seconds = Number(flags.seconds);
  const gantry = await run(scratch, "Gantry", { model, seconds });
  const three = await run(scratch, "three.js", { model, seconds, subject: gantry.subject });
  console.log(
    `| ${basename(model)} | CPU ms | Wall ms | First frame ms |\n| --- | --- | --- | --- |`,
  );
  const runs = { "Gantry": gantry, "three.js": three };
  for (const [name, { cpuMs, wallMs, firstFrameMs }] of Object.entries(runs)) {
    console.log(
      `| ${name} | ${cpuMs!.toFixed(2)} | ${wallMs!.toFixed(2)} | ${firstFrameMs.toFixed(0)} |`,
    );
  }
  const sum = gantry.pixels.reduce((sum, level, at) => sum + Math.abs(level - three.pixels[at]), 0);
  const difference = sum / (3 * width * height);
  console.log(`\nThe pictures differ by ${difference.toFixed(1)} levels of 255 on average.`);
  if (difference > MAX_DIFFERENCE) throw new Error("They are not of one scene: see --pictures");
  judge(gantry, "a frame takes no longer than three.js's", gantry.wallMs! <= three.wallMs!);
}

async function main(): Promise<void> {
  const programs = flags.race ? Object.values(PROGRAMS) : [PROGRAMS.Gantry];
  const scratch = await Deno.makeTempDir({ prefix: "gantry-bench-" });
  try {
    if (!PACKED) await bundle(programs, scratch);
    if (models.length > 0) await timeFirstFrames(scratch);
    if (flags.race) await race(scratch, flags.race);
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

const hasWork = flags.environment && (flags.race || models.length > 0) && width > 0 && height > 0;
try {
  if (flags.pack && !PACKED) {
    await bundle(["viewing/main", ...Object.values(PROGRAMS)], typedPath(flags.pack));
  } else if (hasWork && !flags.help) await main();
  else {
    console.log(USAGE);
    Deno.exitCode = flags.help ? 0 : 2;
  }
} catch (error) {
  console.error((error as Error).message);
  Deno.exitCode = 1;
}
