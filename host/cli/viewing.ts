/** Sets the viewer up as a command asks, and hands it the files that are dropped on the window. */

import type { App } from "../app/types.ts";
import { logToStderr } from "../log.ts";
import { pause } from "../loop/pause.ts";
import { type Stage, Viewer } from "../viewer/mod.ts";
import { type Command, STEP } from "./command.ts";
import { playsNoClip, type Subject, warningLines } from "./subject.ts";
import { surroundingsOf } from "./surroundings.ts";

/** Frames of an empty window are this far apart, which leaves the processor to the load. */
const LOADING_FRAME_MS = 100;

export async function viewerFor(app: App, command: Command): Promise<Viewer> {
  const { look, views, frames, flags } = command;
  const { eye, target, side, fovY, exposure, toneMapping, debugView, ground, strict } = look;
  return new Viewer(app, {
    ...{ views, eye, target, side, fovY, exposure, toneMapping, debugView, ground, strict },
    background: app.gpu.window ? "auto" : undefined,
    ...await surroundingsOf(look),
    turntable: flags.has("turntable") && (frames === undefined || frames * STEP),
    autoplay: !playsNoClip(look),
    buttons: isWatched(app, command) ? "warnings" : "never",
  });
}

/** The renderer's warnings come with the upload, so a strict run does that before it draws. */
export async function showStage(viewer: Viewer, stage: Stage, { look }: Command): Promise<void> {
  if (look.strict) await viewer.replace(stage);
  else viewer.show(stage);
}

/** Whether a person will use the window, as opposed to a run that only draws counted frames. */
function isWatched(app: App, { frames, flags }: Command): boolean {
  return app.gpu.window !== undefined && frames === undefined && !flags.has("self-test");
}

/** Shows a subject, with the window alive while it loads. Undefined if the user left first. */
export async function startViewing(
  app: App,
  command: Command,
  subject: Subject,
): Promise<Viewer | undefined> {
  if (app.gpu.window && subject.isLoading && !await showProgress(app, subject)) {
    subject.cancel();
    return undefined;
  }
  const stage = await subject.loaded;
  const { playsFirstClip, time } = command.look;
  const { placed } = stage;
  if (app.gpu.window && playsFirstClip && placed?.animations.length) placed.play(0, { time });
  const viewer = await viewerFor(app, command);
  await showStage(viewer, stage, command);
  const warnings = warningLines(viewer.warnings).join("\n");
  if (warnings && isWatched(app, command)) app.notify(warnings, "warning");
  else if (warnings) logToStderr(warnings);
  openDrops(app, viewer);
  return viewer;
}

/** Draws an empty window until a load ends. False if the user left first. */
async function showProgress(app: App, subject: Subject): Promise<boolean> {
  const settled = new AbortController();
  const done = subject.loaded.then(() => settled.abort(), () => settled.abort());
  await pause(LOADING_FRAME_MS, done);
  await app.run(async () => {
    await pause(LOADING_FRAME_MS, done);
    app.progress = subject.progress;
  }, { signal: settled.signal });
  app.progress = undefined;
  return settled.signal.aborted;
}

/**
 * Files that are dropped together arrive one by one. They are opened together, so that a model's
 * texture is not taken for an environment.
 */
function openDrops(app: App, viewer: Viewer): void {
  const paths: string[] = [];
  app.on("drop", async ({ path }) => {
    if (paths.push(path) > 1) return;
    const [{ loadModel }, { loadEnvironment }, { modelsIn }] = await Promise.all([
      import("../load_model.ts"),
      import("../load_environment.ts"),
      import("./model_files.ts"),
    ]);
    await viewer.open(paths.splice(0).flatMap(modelsIn), { loadModel, loadEnvironment });
  });
}
