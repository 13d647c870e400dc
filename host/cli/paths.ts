// Import this module lazily: `node:path` is slow to load, and a plain run names no file.
import { isAbsolute, join } from "node:path";
import { variable } from "../../platform/environment.ts";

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

/** What is at a path, if that can be told. */
export function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}

/** What the system says went wrong with a file, without its number and the call. */
export function systemCause(error: unknown): string {
  return (error as Error).message.replace(/ \(os error.*/s, "");
}
