/** Runs the program on a pretend machine. */

import type { SelectionReport } from "../../select/mod.ts";
import { assert } from "../support/assert.ts";
import type { Display } from "../support/display.ts";
import { type Child, type DenoOptions, type Result, spawnDeno } from "../support/process.ts";
import type { Machine } from "../support/stand_in/mod.ts";

const PROGRAM = "main.ts";

export interface Options extends DenoOptions {
  /** Without one, the run is headless. */
  readonly display?: Display;
  readonly program?: string;
}

/** So long that only a driver that is meant to hang runs into it, however busy the machine is. */
const PATIENT = { GANTRY_DRIVER_TIMEOUT_MS: "30000" };

export function start(machine: Machine, args: string[], options: Options = {}): Child {
  const { display, program = PROGRAM, env } = options;
  return spawnDeno(program, {
    ...options,
    args,
    env: { ...machine.env, ...PATIENT, ...display?.env, ...env },
  });
}

export async function finish(machine: Machine, args: string[], options?: Options): Promise<Result> {
  await using child = start(machine, args, options);
  return await child.result();
}

/** Draws two frames, with the log cleared first, and gives the result whatever it is. */
export function attempt(machine: Machine, args: string[] = [], options?: Options): Promise<Result> {
  machine.clearLog();
  const where = options?.display ? [] : ["--headless"];
  return finish(
    machine,
    ["--frames", "2", "--size", "64x64", "--json", ...where, ...args],
    options,
  );
}

/** Draws, checks in the drivers' log that `gpu` and no other did the work, and gives the report. */
export async function expectDrawnBy(
  gpu: { id: string; name: string },
  machine: Machine,
  args: string[] = [],
  options?: Options,
): Promise<SelectionReport> {
  const { status, stdout, stderr } = await attempt(machine, args, options);
  assert.equal(status, 0, stderr);
  const report: SelectionReport = JSON.parse(stdout).selection;
  assert.deepEqual(machine.drew(), [gpu.id], report.reason);
  assert.deepEqual(machine.drew("present"), options?.display ? [gpu.id] : []);
  assert.equal(report.adapters[report.selected!].name, gpu.name);
  return report;
}

/** Runs `--list-gpus --json`. */
export async function list(
  machine: Machine,
  args: string[] = [],
  options?: Options,
): Promise<SelectionReport> {
  const { status, stdout, stderr } = await finish(
    machine,
    ["--list-gpus", "--json", ...args],
    options,
  );
  assert.ok(stdout, stderr);
  const report: SelectionReport = JSON.parse(stdout);
  assert.equal(status, report.selected === null ? 1 : 0, stderr);
  return report;
}

/** Each adapter's rejection codes, joined; "" for a usable one. */
export function verdicts(report: SelectionReport): string[] {
  return report.adapters.map(({ rejections }) => rejections.map(({ code }) => code).join());
}

/** Whether a process is still running. A zombie, which only awaits collection, is not. */
export async function isRunning(pid: number): Promise<boolean> {
  const { stdout } = await new Deno.Command("ps", { args: ["-o", "stat=", "-p", `${pid}`] })
    .output();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}
