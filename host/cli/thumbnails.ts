/** `--output`: a picture of each of many models, all on one device. */

import { join, resolve } from "node:path";
import { replaceFile } from "../../platform/replace_file.ts";
import { printable } from "../../select/text.ts";
import { type FrameCost, RunMeter } from "../app/run_meter.ts";
import type { App, RunReport } from "../app/types.ts";
import { logToStderr } from "../log.ts";
import type { Stage } from "../viewer/mod.ts";
import type { Command } from "./command.ts";
import { CommandError, refusedWarnings, statusOf } from "./error.ts";
import { modelsIn, pictureNames, usersOf } from "./model_files.ts";
import { statOf, systemCause, userPath } from "./paths.ts";
import { loadStage, warningLines } from "./subject.ts";
import { surroundingsOf } from "./surroundings.ts";
import { showStage, viewerFor } from "./viewing.ts";

/** What became of one model. It has a picture or an error. */
export interface Thumbnail {
  readonly model: string;
  readonly picture: string | null;
  readonly warnings: readonly string[];
  readonly error: string | null;
}

interface Job {
  readonly model: string;
  readonly picture: string;
  /** A model that has the file of that name as a texture, as `Duck.gltf` has `Duck.png`. */
  readonly textureOf: string | undefined;
}

/** Finds the models and makes the folder, so that neither fails after the GPU has opened. */
export async function planThumbnails({ flags, models: typed, look }: Command): Promise<Job[]> {
  const found = typed.flatMap((path) => modelsIn(userPath(path)));
  const models = [...new Map(found.map((path) => [resolve(path), path])).values()];
  if (models.length === 0) {
    throw new CommandError(printable(`There is no .glb or .gltf file in ${typed.join(" or ")}.`));
  }
  await surroundingsOf(look);
  const folder = userPath(flags.get("output")!);
  try {
    Deno.mkdirSync(folder, { recursive: true });
    Deno.removeSync(Deno.makeTempFileSync({ dir: folder }));
  } catch (error) {
    const cause = statOf(folder)?.isFile ? "it is a file" : systemCause(error);
    throw new CommandError(
      printable(`Cannot write into ${folder}: ${cause}; choose another --output.`),
    );
  }
  const pictures = pictureNames(models).map((name) => join(folder, name));
  const users = usersOf(pictures, models);
  return models.map((model, at) => ({ model, picture: pictures[at], textureOf: users[at] }));
}

/** A model that fails is reported, and the rest go on. */
export async function drawThumbnails(
  app: App,
  command: Command,
  jobs: readonly Job[],
  signal: AbortSignal,
): Promise<RunReport & { readonly models: Thumbnail[] }> {
  using viewer = await viewerFor(app, command);
  // A model's warnings belong under its own line.
  app.on("warning", (event) => event.claim());
  const meter = new RunMeter();
  const models: Thumbnail[] = [];
  const startLoading = ({ model }: Job): Promise<Stage> => {
    const stage = loadStage(model, command.look, { signal });
    // Its failure is reported when its turn comes.
    stage.catch(() => {});
    return stage;
  };
  let next = startLoading(jobs[0]);
  for (const [index, job] of jobs.entries()) {
    const { model, picture } = job;
    const place = printable(`[${index + 1}/${jobs.length}] ${model}`);
    const loading = next;
    // Other threads decode the next model's images while this one is drawn.
    if (index + 1 < jobs.length) next = startLoading(jobs[index + 1]);
    try {
      await showStage(viewer, await loading, command);
      meter.record(await writePicture(app, job));
      const { warnings } = viewer;
      models.push({ model, picture, warnings, error: null });
      logToStderr([`${place} -> ${printable(picture)}`, ...warningLines(warnings)].join("\n"));
    } catch (error) {
      if (signal.aborted) break;
      // Without a GPU, no other model would fare better.
      await app.gpu.ready();
      const { message } = error as Error;
      const cause = statusOf(error) ? message : printable(message);
      models.push({ model, picture: null, warnings: refusedWarnings(error) ?? [], error: cause });
      logToStderr(`${place} failed. ${cause}`);
    }
    if (signal.aborted) break;
  }
  const drawn = models.filter(({ picture }) => picture !== null).length;
  logToStderr(`Wrote ${drawn} of ${jobs.length} picture${jobs.length === 1 ? "" : "s"}.`);
  return { ...meter.report(), models };
}

async function writePicture(app: App, { picture, textureOf }: Job): Promise<FrameCost> {
  const cannotWrite = (cause: string): CommandError =>
    new CommandError(printable(`Cannot write ${picture}: ${cause}.`));
  if (textureOf) throw cannotWrite(`it is a texture of ${textureOf}; choose another --output`);
  const started = performance.now();
  const { draws } = app.gpu.device.stats();
  const png = await app.screenshot();
  const endedMs = performance.now();
  try {
    replaceFile(picture, png);
  } catch (error) {
    throw cannotWrite(systemCause(error));
  }
  const drawCalls = Math.max(0, app.gpu.device.stats().draws - draws);
  return { cpuMs: endedMs - started, drawCalls, endedMs };
}
