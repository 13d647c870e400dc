import { PlatformError } from "../../platform/error.ts";
import { RhiError } from "../../rhi/errors.ts";
import { SceneError } from "../../scene/error.ts";
import { SelectionError } from "../../select/mod.ts";
import type { StrictError } from "../viewer/mod.ts";

/** A failure of the command line's own. */
export class CommandError extends Error {
  override readonly name = "CommandError";

  /** Status 2 is for a wrong call. */
  constructor(message: string, readonly status: 1 | 2 = 1) {
    super(message);
  }
}

export function wrongCall(message: string): never {
  throw new CommandError(`${message}\nSee gantry --help.`, 2);
}

/** Writes data to stdout, which may be a file on a full disk. */
export function print(text: string): void {
  try {
    console.log("%s", text);
  } catch (error) {
    throw new CommandError(`Cannot write to standard output: ${(error as Error).message}.`);
  }
}

/** The exit status of an expected failure, whose message is all there is to say; or undefined. */
export function statusOf(error: unknown): 1 | 2 | undefined {
  if (error instanceof CommandError) return error.status;
  if (error instanceof SelectionError) return error.isWrongCall ? 2 : 1;
  const expected = [PlatformError, RhiError, SceneError, Deno.errors.NotCapable];
  return expected.some((type) => error instanceof type) ? 1 : undefined;
}

/** The warnings that `--strict` refused a model for, if that is the error. */
export function refusedWarnings(error: unknown): readonly string[] | undefined {
  // The class itself would load the viewer's code into runs that need none.
  return error instanceof SceneError ? (error as Partial<StrictError>).warnings : undefined;
}
