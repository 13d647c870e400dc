/** How `deno task run` starts the command, for benchmarks that must start it in the same way. */

import config from "../deno.json" with { type: "json" };
import type { DenoOptions } from "../tests/support/process.ts";

export type Launch = Pick<DenoOptions, "env" | "denoFlags">;

const [variables, flags] = config.tasks.run.split(/ ?deno run /).map((part) => part.split(" "));

/** What the task sets besides permissions and the lock file, which every run has. */
export const RUN_TASK: Launch = {
  env: Object.fromEntries(variables.filter(Boolean).map((word) => word.split(/=(.*)/))),
  denoFlags: flags.filter((word) => /^--(?!allow-|lock)/.test(word)),
};
