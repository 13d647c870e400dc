// Import this module lazily: `node:path` is slow to load, and a plain run names no file.
import { isAbsolute, join } from "node:path";
import { variable } from "../../platform/environment.ts";
import { replaceFile } from "../../platform/replace_file.ts";
import { printable } from "../../select/text.ts";
import { CommandError } from "./error.ts";

/** A task runs in the folder of the file that defines it. */
const TASK_FILES = ["deno.json", "deno.jsonc", "package.json"];

/**
 * A path as the user meant it. Tasks change folder and leave the user's in `INIT_CWD`. Programs
 * that a task starts elsewhere inherit that variable too, and there it means nothing.
 */
export function userPath(path: string): string {
  const typedIn = variable("INIT_CWD");
  if (!typedIn || isAbsolute(path) || /^\w+:\/\//.test(path)) return path;
  return TASK_FILES.some(statOf) ? join(typedIn, path) : path;
}

/** Where a screenshot goes. Fails before any drawing if it could not be saved, and changes no file. */
export function screenshotPath(typed: string, typedModel: string | undefined): string {
  const path = userPath(typed);
  const model = typedModel && userPath(typedModel);
  const existing = statOf(path);
  if (existing?.isDirectory) throw cannotWrite(path, "it is a folder; name a file inside it");
  if (existing && model && statOf(model) && Deno.realPathSync(path) === Deno.realPathSync(model)) {
    throw cannotWrite(path, "it is the model; name another file");
  }
  // Opening a pipe would wait for its reader, and closing it would end the reader.
  if (existing && !existing.isFile) return path;
  try {
    Deno.openSync(path, { write: true, create: true }).close();
    if (!existing) Deno.removeSync(Deno.realPathSync(path));
  } catch (error) {
    throw cannotWrite(path, causeOf(error));
  }
  return path;
}

export function writeScreenshot(path: string, png: Uint8Array): void {
  try {
    replaceFile(path, png);
  } catch (error) {
    throw cannotWrite(path, causeOf(error));
  }
}

/** What is at a path, if that can be told. */
export function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}

function causeOf(error: unknown): string {
  return error instanceof Deno.errors.NotFound
    ? "its folder does not exist; create it first"
    : `${(error as Error).message.replace(/ \(os error.*/s, "")}; choose another with --screenshot`;
}

function cannotWrite(path: string, cause: string): CommandError {
  return new CommandError(printable(`Cannot write the screenshot ${path}: ${cause}.`));
}
