/** `--output`: a picture of each of many models, all on one device. */

import { basename, dirname, join, resolve } from "node:path";
import { replaceFile } from "../../platform/replace_file.ts";
import { printable } from "../../select/text.ts";
import { RunMeter } from "../app/run_meter.ts";
import type { App, RunReport } from "../app/types.ts";
import { logToStderr } from "../log.ts";
import type { Viewer } from "../viewer/mod.ts";
import type { Command } from "./command.ts";
import { CommandError, statusOf } from "./error.ts";
import { modelsIn, pictureNames } from "./model_files.ts";
import { statOf, systemCause, userPath } from "./paths.ts";
import { Subject, warningsOf } from "./subject.ts";
import { surroundingsOf } from "./surroundings.ts";
import { viewerFor } from "./viewing.ts";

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
  const names = pictureNames(models);
  return models.map((model, index) => ({ model, picture: join(folder, names[index]) }));
}

/** A model that fails is reported, and the rest go on. */
export async function drawThumbnails(
  app: App,
  command: Command,
  jobs: readonly Job[],
  signal: AbortSignal,
): Promise<RunReport & { readonly models: Thumbnail[] }> {
  using viewer = await viewerFor(app, command);
  const meter = new RunMeter();
  const models: Thumbnail[] = [];
  for (const [index, job] of jobs.entries()) {
    if (signal.aborted) break;
    const place = `[${index + 1}/${jobs.length}]`;
    try {
      const lines = await drawOne(app, viewer, command, job, meter);
      models.push({ ...job, warnings: viewer.stage.model!.warnings, error: null });
      logToStderr([printable(`${place} ${job.model} -> ${job.picture}`), ...lines].join("\n"));
    } catch (error) {
      // Without a GPU, no other model would fare better.
      await app.gpu.ready();
      const { message } = error as Error;
      const cause = statusOf(error) ? message : printable(message);
      models.push({ model: job.model, picture: null, warnings: [], error: cause });
      logToStderr(`${printable(`${place} ${job.model}`)} failed. ${cause}`);
    }
  }
  const drawn = models.filter(({ picture }) => picture !== null).length;
  logToStderr(`Wrote ${drawn} of ${jobs.length} pictures.`);
  return { ...meter.report(), models };
}

/** Gives the model's warnings, as lines. */
async function drawOne(
  app: App,
  viewer: Viewer,
  { look }: Command,
  { model, picture }: Job,
  meter: RunMeter,
): Promise<string[]> {
  const stage = await Subject.model(model, look).loaded;
  if (isTextureOf(model, picture)) {
    const cause = "the model names that file as its own; choose another --output";
    throw new CommandError(printable(`Cannot write ${picture}: ${cause}.`));
  }
  const started = performance.now();
  const { draws } = app.gpu.device.stats();
  viewer.show(stage);
  const png = await app.screenshot();
  const endedMs = performance.now();
  try {
    replaceFile(picture, png);
  } catch (error) {
    throw new CommandError(printable(`Cannot write ${picture}: ${systemCause(error)}.`));
  }
  const drawCalls = Math.max(0, app.gpu.device.stats().draws - draws);
  meter.record({ cpuMs: endedMs - started, drawCalls, endedMs });
  return warningsOf(stage);
}

/** `Duck.gltf` often has a `Duck.png` beside it, which its picture must not replace. */
function isTextureOf(model: string, picture: string): boolean {
  const folderOf = (path: string): string => Deno.realPathSync(dirname(path));
  if (!statOf(picture) || !folderOf(picture).startsWith(folderOf(model))) return false;
  const text = new TextDecoder().decode(Deno.readFileSync(model).subarray(0, 2 ** 28))
    .toLowerCase();
  const name = basename(picture);
  return [name, encodeURI(name)].some((spelling) => text.includes(`${spelling.toLowerCase()}"`));
}
