/** A run of the command line: open, load, draw, save and report. */

import { PlatformError } from "../../platform/error.ts";
import { hasDisplay } from "../../platform/window/mod.ts";
import type { SelectionReport } from "../../select/mod.ts";
import { openApp, openAppOn } from "../app/mod.ts";
import { RunMeter } from "../app/run_meter.ts";
import type { App, RunReport, ViewerOptions } from "../app/types.ts";
import { saveGpuPreference } from "../gpu_preference.ts";
import { logToStderr } from "../log.ts";
import { onInterrupt, yieldToEventLoop } from "../sources/deno_runtime.ts";
import type { Command } from "./command.ts";
import { CommandError, print } from "./error.ts";
import { DEFAULT_SCREENSHOT } from "./flags.ts";
import { Subject } from "./subject.ts";

/** Counted frames are this many seconds apart, so that the same count gives the same picture. */
const STEP = 1 / 60;

/** What `--json` prints. */
interface Outcome extends RunReport {
  readonly selection: SelectionReport | null;
  readonly recoveries: number;
}

/** An open app, and where its last frame goes. */
interface Output {
  readonly app: App;
  readonly screenshot: string | undefined;
}

export async function runCommand(command: Command): Promise<void> {
  const report = (outcome: Partial<Outcome>): void => {
    if (!command.flags.has("json")) return;
    const nothing = { selection: null, frames: 0, recoveries: 0 };
    print(
      JSON.stringify({ ...nothing, ...new RunMeter().report(), ...outcome }, null, 2),
    );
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
  report(await (command.graphics === "none" ? tick : draw)(command, startDrawing));
}

/** A dedicated server's share of the work: the scene, and nothing of a GPU. */
async function tick(command: Command, start: () => AbortSignal): Promise<RunReport> {
  const content = await Subject.of(command).loaded;
  const meter = new RunMeter();
  const signal = start();
  for (let index = 0; index < (command.frames ?? 1) && !signal.aborted; index++) {
    const started = performance.now();
    if (index > 0) content.scene.advance(STEP);
    content.update(index * STEP);
    content.scene.snapshot();
    const endedMs = performance.now();
    meter.record({ cpuMs: endedMs - started, drawCalls: 0, endedMs });
    await yieldToEventLoop();
  }
  const report = meter.report();
  logToStderr(
    `Ran without graphics. Objects: ${content.scene.objectCount}; ticks: ${report.frames}.`,
  );
  return report;
}

async function draw(command: Command, start: () => AbortSignal): Promise<Outcome> {
  const { flags, graphics } = command;
  const opening = openOutput(command);
  const isWatched = graphics === "gpu" && !flags.has("headless") && command.frames === undefined;
  const subject = Subject.of(command, isWatched ? opening : undefined);
  // A model that cannot be read ends the run without waiting for the GPU.
  const [{ app, screenshot }, { Viewer }] = await Promise.all([
    Promise.race([opening, subject.loaded.then(() => opening)]),
    import("./viewer.ts"),
  ]);
  await using _app = app;
  const saved = flags.has("save-gpu") && saveGpuPreference(app.gpu.selection);
  if (saved) logToStderr(saved);

  const viewer = new Viewer(app, command.views);
  const test = flags.has("self-test") ? new (await import("./self_test.ts")).SelfTest(app) : null;
  const frames = command.frames ?? test?.frames ?? (app.gpu.window ? undefined : 1);
  let report = new RunMeter().report();
  if (await viewer.begin(subject)) {
    report = await app.run((frame) => {
      viewer.update(frame.time);
      test?.beforeFrame(frame);
    }, { frames, step: frames === undefined ? undefined : STEP, signal: start() });
    test?.checkFrames(report.frames, frames!);
    if (screenshot !== undefined) {
      const { writeScreenshot } = await import("./paths.ts");
      writeScreenshot(screenshot, await app.screenshot());
      logToStderr(`Wrote ${screenshot}`);
    }
  }
  viewer.close();
  const leaks = await app.close();
  test?.conclude(leaks);
  const { selection, recoveries } = app.gpu;
  return { ...report, selection: graphics === "gpu" ? selection : null, recoveries };
}

async function openOutput({ flags, graphics, size, model, present }: Command): Promise<Output> {
  const options: ViewerOptions = {
    gpu: flags.get("gpu"),
    allowSoftware: !flags.has("no-software"),
    allowSwitching: !flags.has("no-switching"),
    present,
    vsync: !flags.has("no-vsync"),
    panel: flags.has("panel"),
    storeKey: "S",
    size,
  };
  if (graphics === "null") {
    const { nullSource } = await import("../sources/null_source.ts");
    logToStderr("Graphics: the null backend, which checks every call and draws nothing.");
    return { app: await openAppOn(nullSource(), options), screenshot: undefined };
  }
  const open = async (headless: boolean, file: string | undefined): Promise<Output> => {
    const screenshot = file && (await import("./paths.ts")).screenshotPath(file, model);
    return { app: await openApp({ ...options, headless }), screenshot };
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
