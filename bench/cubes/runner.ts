import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { encode as encodePng } from "npm:fast-png@8.0.0";
import { bundlePath } from "./bundle.ts";
import { clock, type Job, type Measurement, quantile } from "./job.ts";
import type { Options } from "./options.ts";
import { colorFault, coverage, lightingFault, outlineFault } from "./picture.ts";
import { type Case, type CaseName, CASES, type ContenderName, CONTENDERS } from "./plan.ts";
import type { Result } from "./results.ts";

/** Starts that count towards a first frame's median, after one that fills the caches. */
const REPEAT_STARTS = 3;
const LEAST_COVERAGE = 0.01;

/** Runs contenders, each in a process of its own, and checks what they drew. */
export class Runner {
  /** The adapter of the first contender, which all the others must share. */
  adapter: string | undefined;
  readonly #floorPictures = new Map<CaseName, Uint8Array>();

  constructor(readonly options: Options, readonly bundles: string, readonly scratch: string) {}

  async run(name: CaseName, contender: ContenderName): Promise<Result> {
    const { counts, width, height, seconds, pictures } = this.options;
    const { activity, count, length, outline }: Case = CASES[name];
    const { program, tuned } = CONTENDERS[contender];
    const job: Job = {
      activity,
      count: counts[count],
      width,
      height,
      tuned,
      seconds: seconds * length,
      pixelsFile: join(this.scratch, "pixels"),
    };
    const entry = { case: name, contender, count: job.count };

    const runs = [], starts = job.seconds === 0 ? 1 + REPEAT_STARTS : 1;
    try {
      while (runs.length < starts) runs.push(await this.#spawn(program, job));
    } catch (error) {
      return { ...entry, fault: (error as Error).message };
    }
    const { adapter, steady, peakMegabytes } = runs.at(-1)!;
    const firstFrameMs = quantile(runs.slice(-REPEAT_STARTS).map((run) => run.firstFrameMs), 0.5);

    const pixels = await Deno.readFile(job.pixelsFile);
    if (pictures) {
      const png = encodePng({ width, height, data: pixels });
      await Deno.writeFile(join(pictures, `${name}-${contender}.png`), png);
    }
    if (contender === "floor") this.#floorPictures.set(name, pixels);
    const floor = this.#floorPictures.get(outline ?? name);
    this.adapter ??= adapter;
    const fault = adapter === this.adapter
      ? pictureFault(CASES[name], pixels, floor)
      : `it ran on ${adapter}, and the others on ${this.adapter}`;
    const picture = { coverage: coverage(pixels), compared: floor !== undefined };
    return { ...entry, firstFrameMs, peakMegabytes, steady, ...picture, fault };
  }

  async #spawn(program: string, job: Job): Promise<Measurement & { firstFrameMs: number }> {
    const { timeout } = this.options, signal = AbortSignal.timeout(timeout * 1000);
    const file = bundlePath(this.bundles, program), start = clock();
    const { success, code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", "--unstable-webgpu", "--no-config", file, JSON.stringify(job)],
      stdout: "piped",
      stderr: "piped",
      signal,
    }).spawn().output();
    if (signal.aborted) throw new Error(`it was stopped after ${timeout} s; see --timeout`);
    if (!success) {
      // An uncaught error quotes its line, and a minified bundle has few and long lines.
      const said = lines(stderr).filter((line) => line.length < 1000).slice(-16);
      throw new Error([`it exited with status ${code}`, ...said].join("\n    "));
    }
    const measurement: Measurement = JSON.parse(lines(stdout).at(-1)!);
    return { ...measurement, firstFrameMs: measurement.firstFrameAt - start };
  }
}

function lines(output: Uint8Array): string[] {
  return stripVTControlCharacters(new TextDecoder().decode(output)).trim().split("\n");
}

function pictureFault(
  { activity }: Case,
  pixels: Uint8Array,
  floor?: Uint8Array,
): string | undefined {
  if (coverage(pixels) < LEAST_COVERAGE) return "its picture is blank";
  if (!floor) return undefined;
  // Scattered objects stay where they last bobbed to, so only the outline is the floor's.
  if (activity === "scattered") return outlineFault(pixels, floor);
  return outlineFault(pixels, floor) ??
    (activity === "lights" ? lightingFault : colorFault)(pixels, floor);
}
