/** What the benchmarks' commands share. */

import { resolve } from "node:path";

/** A path as the user typed it. `deno task` moves to the project's root, and notes where it was called. */
export function typedPath(path: string): string {
  return resolve(Deno.env.get("INIT_CWD") ?? ".", path);
}

/** Says whether a target is met. A miss sets the exit status to 1. */
export function judge(target: string, isMet: boolean): void {
  console.log(`${isMet ? "met" : "MISSED"}: ${target}`);
  if (!isMet) Deno.exitCode = 1;
}

/** The same for a target that a software adapter is not held to. */
export function judgeOnGpu(target: string, isMet: boolean, software: boolean | undefined): void {
  if (software) console.log(`not judged, since the target is for a real GPU: ${target}`);
  else judge(target, isMet);
}
