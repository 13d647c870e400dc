import { requireKnown, SceneError } from "../error.ts";
import type { Environment } from "./environment.ts";

/** What to call an environment's file, and how to stop its load. */
export interface LoadEnvironmentOptions {
  /** Shown in errors and GPU debuggers. */
  readonly name?: string;
  /** Stops the load, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/**
 * Turns the bytes of an equirectangular Radiance `.hdr`, PNG, JPEG, WebP or KTX2 file into an
 * environment. A file that cannot be used rejects with a `SceneError` that names it and the cause.
 */
export async function parseEnvironment(
  bytes: Uint8Array,
  options: LoadEnvironmentOptions = {},
): Promise<Environment> {
  requireKnown("an environment's load", options, ["name", "signal"]);
  if (!(bytes instanceof Uint8Array)) {
    const message = "Cannot load an environment: give its file as a Uint8Array";
    throw new SceneError("invalid-value", message);
  }
  const { importEnvironment } = await import("./import_environment.ts");
  return await importEnvironment(bytes, options.name ?? "environment", options.signal);
}
