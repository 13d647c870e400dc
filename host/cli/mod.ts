/** The `gantry` command. */

// In a bundle the survey's child runs this same program, and this import takes it over.
import "../../platform/gpu/child/entry.ts";
import { skipTextInput } from "../../platform/window/sdl.ts";
import { forgetGpuPreference } from "../gpu_preference.ts";
import { logToStderr } from "../log.ts";
import { type Command, parseCommand } from "./command.ts";
import { print, statusOf } from "./error.ts";
import { helpText } from "./flags.ts";
import { runCommand } from "./run.ts";

/** Does what the arguments ask, and gives the exit status. */
export async function main(args: readonly string[]): Promise<number> {
  skipTextInput();
  try {
    return await perform(parseCommand(args));
  } catch (error) {
    const status = statusOf(error);
    if (status === undefined) throw error;
    logToStderr((error as Error).message);
    return status;
  }
}

async function perform(command: Command): Promise<number> {
  const { flags } = command;
  if (flags.has("help") || flags.has("version")) {
    print(flags.has("help") ? helpText() : `gantry ${(await import("../version.ts")).VERSION}`);
    return 0;
  }
  if (flags.has("forget-gpu")) {
    const forgotten = forgetGpuPreference();
    if (forgotten) logToStderr(forgotten);
    if (flags.size === 1 && command.model === undefined) return forgotten ? 0 : 1;
  }
  if (!flags.has("list-gpus")) return await runCommand(command);

  const { listGpus } = await import("./list_gpus.ts");
  const from = flags.get("from");
  return await listGpus({
    gpu: flags.get("gpu"),
    allowSoftware: !flags.has("no-software"),
    present: command.present,
    headless: flags.has("headless") || undefined,
    from: from && (await import("./paths.ts")).userPath(from),
    json: flags.has("json"),
    save: flags.has("save-gpu"),
  });
}
