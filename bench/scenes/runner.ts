import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { encode as encodePng } from "npm:fast-png@8.0.0";
import { median } from "../statistics.ts";
import { bundlePath } from "./bundle.ts";
import { clock, type Job, type Measurement } from "./job.ts";
import type { Options } from "./options.ts";
import { colorFault, coverage, outlineFault, unlikeness } from "./picture.ts";
import {
  type Case,
  type CaseName,
  CASES,
  type ContenderName,
  CONTENDERS,
  programOf,
} from "./plan.ts";
import type { Result } from "./results.ts";

/** Starts that count towards a first frame's median where only that is measured. */
const REPEAT_STARTS = 3;
const MIN_COVERAGE = 0.01;

type Run = Measurement & { readonly startMs: number };

interface Picture {
  readonly contender: ContenderName;
  readonly pixels: Uint8Array;
}

/** Runs contenders, each in a process of its own, and checks what they drew. */
export class Runner {
  /** The adapter of the first contender, which all the others must share. */
  adapter: string | undefined;
  /** The first picture of each case. */
  readonly #references = new Map<CaseName, Picture>();

  constructor(readonly options: Options, readonly bundles: string, readonly scratch: string) {}

  async run(name: CaseName, contender: ContenderName): Promise<Result> {
    const { scale, width, height, seconds, pictures } = this.options;
    const { stage, count, technique, length, lookalike, without = [] }: Case = CASES[name];
    const { tuned } = CONTENDERS[contender];
    const program = programOf(name, contender);
    const job: Job = {
      stage,
      count: Math.ceil(count * scale),
      width,
      height,
      technique: tuned ? technique : "plain",
      without: [...without, ...this.options.without],
      seconds: seconds * length,
      pixelsFile: join(this.scratch, "pixels"),
    };
    const entry = { case: name, contender, count: job.count };

    const runs: Run[] = [];
    const starts = job.seconds === 0 ? REPEAT_STARTS : 1;
    try {
      // A first run fills the driver's shader cache, which saves the time and the 35 MB of its
      // compiler.
      await this.#spawn(program, { ...job, seconds: 0 });
      while (runs.length < starts) runs.push(await this.#spawn(program, job));
    } catch (error) {
      return { ...entry, fault: (error as Error).message };
    }
    const { adapter, steady, prepareMs, peakMegabytes } = runs.at(-1)!;
    const firstFrameMs = median(runs.map((run) => run.firstFrameMs));
    const startMs = median(runs.map((run) => run.startMs));
    const times = { firstFrameMs, startMs, prepareMs };

    const pixels = await Deno.readFile(job.pixelsFile);
    if (pictures) {
      const png = encodePng({ width, height, data: pixels });
      await Deno.writeFile(join(pictures, `${name}-${contender}.png`), png);
    }
    const picture = { contender, pixels };
    const reference = this.#references.get(lookalike ?? name);
    this.adapter ??= adapter;
    const fault = adapter === this.adapter
      ? pictureFault(CASES[name], picture, reference)
      : `it ran on ${adapter}, and the others on ${this.adapter}`;
    if (!reference && !fault) this.#references.set(name, picture);
    const comparison = reference &&
      { reference: reference.contender, unlike: unlikeness(pixels, reference.pixels) };
    return {
      ...entry,
      ...times,
      peakMegabytes,
      steady,
      coverage: coverage(pixels),
      comparison,
      fault,
    };
  }

  async #spawn(program: string, job: Job): Promise<Run> {
    const { timeout } = this.options;
    const signal = AbortSignal.timeout(timeout * 1000);
    const file = bundlePath(this.bundles, program);
    const start = clock();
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
    return { ...measurement, startMs: measurement.firstFrameAt - start };
  }
}

function lines(output: Uint8Array): string[] {
  return stripVTControlCharacters(new TextDecoder().decode(output)).trim().split("\n");
}

function pictureFault(
  { comparisons = [outlineFault, colorFault], unsorted = [] }: Case,
  { contender, pixels }: Picture,
  reference?: Picture,
): string | undefined {
  if (coverage(pixels) < MIN_COVERAGE) return "its picture is blank";
  if (!reference) return undefined;
  const inOrder = !unsorted.includes(contender) && !unsorted.includes(reference.contender);
  return (inOrder ? comparisons : [outlineFault])
    .map((compare) => compare(pixels, reference.pixels))
    .find((fault) => fault);
}
