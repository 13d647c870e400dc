/** A run of the command line: open, load, draw, save and report. */

import { PlatformError } from "../../platform/error.ts";
import { hasDisplay } from "../../platform/window/mod.ts";
import type { SelectionReport } from "../../select/mod.ts";
import { loadApplication, openApp, openAppOn } from "../app/mod.ts";
import { RunMeter } from "../app/run_meter.ts";
import type { App, CommandAppOptions, RunReport } from "../app/types.ts";
import { saveGpuPreference } from "../gpu_preference.ts";
import { logToStderr } from "../log.ts";
import { onInterrupt } from "../sources/deno_runtime.ts";
import { yieldToEventLoop } from "../sources/event_loop.ts";
import { type Command, STEP } from "./command.ts";
import { CommandError, print, refusedWarnings } from "./error.ts";
import { DEFAULT_SCREENSHOT } from "./flags.ts";
import type { Screenshots } from "./screenshots.ts";
import { Subject, warningLines } from "./subject.ts";
import type { Thumbnail } from "./thumbnails.ts";

/** What `--json` prints. */
interface Outcome extends RunReport {
  readonly selection: SelectionReport | null;
  readonly recoveries: number;
  readonly warnings: readonly string[];
  /** Only with `--output`. */
  readonly models?: readonly Thumbnail[];
}

/** An open app, and where its frames go. */
interface Output {
  readonly app: App;
  readonly screenshots?: Screenshots;
}

/** Gives the exit status. */
export async function runCommand(command: Command): Promise<number> {
  const report = (outcome: Partial<Outcome>): void => {
    if (!command.flags.has("json")) return;
    const nothing = { selection: null, frames: 0, recoveries: 0 };
    const empty = { ...nothing, ...new RunMeter().report(), warnings: [] };
    print(JSON.stringify({ ...empty, ...outcome }, null, 2));
  };
  // A driver or a decoder cannot be interrupted, and before the first frame nothing is to be saved.
  let interrupt = (): void => {
    report({});
    Deno.exit(0);
  };
  using _interrupt = onInterrupt(() => interrupt());
  const startDrawing = (): AbortSignal => {
    const stop = new AbortController();
    interrupt = () => stop.abort();
    return stop.signal;
  };
  const work = command.graphics === "none" ? tick : command.flags.has("output") ? drawEach : draw;
  const outcome = await work(command, startDrawing).catch((error) => {
    const warnings = refusedWarnings(error);
    if (warnings) report({ warnings });
    throw error;
  });
  report(outcome);
  return outcome.models?.some(({ error }) => error !== null) ? 1 : 0;
}

/** A dedicated server's share of the work: the scene, and nothing of a GPU. */
async function tick(command: Command, start: () => AbortSignal): Promise<Partial<Outcome>> {
  const stage = await Subject.of(command).loaded;
  const warnings = stage.model?.warnings ?? [];
  for (const line of warningLines(warnings)) logToStderr(line);
  const meter = new RunMeter();
  const signal = start();
  for (let index = 0; index < (command.frames ?? 1) && !signal.aborted; index++) {
    const started = performance.now();
    if (index > 0) stage.scene.advance(STEP);
    stage.update?.(index * STEP);
    stage.scene.snapshot();
    const endedMs = performance.now();
    meter.record({ cpuMs: endedMs - started, drawCalls: 0, endedMs });
    await yieldToEventLoop();
  }
  const report = meter.report();
  logToStderr(
    `Ran without graphics. Objects: ${stage.scene.objectCount}; ticks: ${report.frames}.`,
  );
  return { ...report, warnings };
}

async function draw(command: Command, start: () => AbortSignal): Promise<Outcome> {
  const { flags, graphics } = command;
  const opening = openOutput(command);
  const mayWatch = graphics === "gpu" && !flags.has("headless") && command.frames === undefined;
  // Imports that share files go in turn, since Deno reads a file once for each that waits for it.
  const loading = loadApplication().then(() => import("./viewing.ts"));
  const { startViewing } = await Promise.race([loading, opening.then(() => loading)]);
  const subject = Subject.of(command, mayWatch ? opening : undefined);
  // A model that cannot be read ends the run without waiting for the GPU.
  const { app, screenshots } = await Promise.race([opening, subject.loaded.then(() => opening)]);
  await using _app = app;
  const test = flags.has("self-test") ? new (await import("./self_test.ts")).SelfTest(app) : null;
  const frames = command.frames ?? test?.frames ?? (app.gpu.window ? undefined : 1);
  const viewer = await startViewing(app, command, subject);
  let report = new RunMeter().report();
  if (viewer) {
    report = await app.run((frame) => {
      viewer.update(frame);
      test?.beforeFrame(frame);
    }, {
      frames,
      step: frames === undefined ? undefined : STEP,
      // Without vsync, frames are being timed.
      onDemand: frames === undefined && !flags.has("no-vsync"),
      onPixels: screenshots?.isNumbered ? (frame) => screenshots.writeFrame(frame) : undefined,
      signal: start(),
    });
    test?.checkFrames(report.frames, frames!);
    viewer.close();
    await screenshots?.finish(app);
  }
  const leaks = await app.close();
  test?.conclude(leaks);
  const { selection, recoveries } = app.gpu;
  const warnings = viewer?.warnings ?? [];
  return { ...report, selection: graphics === "gpu" ? selection : null, recoveries, warnings };
}

async function drawEach(command: Command, start: () => AbortSignal): Promise<Outcome> {
  const { drawThumbnails, planThumbnails } = await import("./thumbnails.ts");
  const jobs = await planThumbnails(command);
  await using app = await openGpuApp(command, true);
  const report = await drawThumbnails(app, command, jobs, start());
  const warnings = report.models.flatMap(({ warnings }) => warnings);
  const { selection, recoveries } = app.gpu;
  return { ...report, selection, recoveries, warnings };
}

function optionsOf({ flags, size, present }: Command): CommandAppOptions {
  return {
    gpu: flags.get("gpu"),
    allowSoftware: !flags.has("no-software"),
    allowSwitching: !flags.has("no-switching"),
    present,
    vsync: !flags.has("no-vsync"),
    panel: flags.has("panel"),
    storeKey: "S",
    size,
  };
}

async function openGpuApp(command: Command, headless: boolean): Promise<App> {
  const app = await openApp({ ...optionsOf(command), headless });
  const saved = command.flags.has("save-gpu") && saveGpuPreference(app.gpu.selection);
  if (saved) logToStderr(saved);
  return app;
}

async function openOutput(command: Command): Promise<Output> {
  const { flags, graphics } = command;
  if (graphics === "null") {
    const { nullSource } = await import("../sources/null_source.ts");
    logToStderr("Graphics: the null backend, which checks every call and draws nothing.");
    return { app: await openAppOn(nullSource(), optionsOf(command)) };
  }
  const open = async (headless: boolean, file: string | undefined): Promise<Output> => {
    const screenshots = file === undefined
      ? undefined
      : new (await import("./screenshots.ts")).Screenshots(file, command);
    return { app: await openGpuApp(command, headless), screenshots };
  };
  const file = flags.get("screenshot");
  if (flags.has("headless")) return await open(true, file);

  let why = "There is no display.";
  try {
    if (hasDisplay()) return await open(false, file);
  } catch (error) {
    if (!(error instanceof PlatformError && error.code === "no-display")) throw error;
    why = error.message;
  }
  if (flags.has("self-test")) {
    throw new CommandError(`${why}\nThe self-test needs one; add --headless to test without it.`);
  }
  logToStderr(`${why}\nDrawing headless instead.`);
  return await open(true, file ?? DEFAULT_SCREENSHOT);
}
