/** What the tools share: running Deno, and the permissions that a Gantry program needs. */

import { ROOT } from "./source_files.ts";

/** deno.json leaves the lock file to each command, or `deno task` would download all that it lists. */
export const LOCK_FLAG: string = `--lock=${ROOT}deno.lock`;

/** SDL2 and Vulkan, the GPU variables, models and settings, and the survey's child process. */
export const PERMISSION_FLAGS: readonly string[] = ["ffi", "env", "read", "write", "run", "sys"]
  .map((name) => `--allow-${name}`);

/** The folder that the user typed the task in. */
export function typedIn(): string {
  return Deno.env.get("INIT_CWD") ?? Deno.cwd();
}

/** Runs this Deno with its output showing, and tells whether it succeeded. */
export async function deno(args: readonly string[], cwd?: string): Promise<boolean> {
  return (await new Deno.Command(Deno.execPath(), { args: [...args], cwd }).spawn().status).success;
}

/** Ends a tool with a message. */
export function fail(message: string, status = 1): never {
  console.error("%s", message);
  Deno.exit(status);
}
