/** The settings file: `settings.json` in Gantry's folder among the user's configuration. */

import { printable, quote } from "../select/text.ts";
import { PlatformError } from "./error.ts";
import { userFolder, writeAtomically } from "./gpu/user_files.ts";
import { unlessMissing } from "./replace_file.ts";

/** What is stored. Fields that this version does not know are kept as they are. */
interface Settings {
  /** The preferred GPU: a mode or a fingerprint. */
  readonly gpu?: string;
}

const VERSION = 1;
const MAX_BYTES = 1_000_000;
const OWNER_MAY_WRITE = 0o200;

/** Where the settings are kept; undefined if the environment names no folder for them. */
export function settingsPath(): string | undefined {
  const folder = userFolder("config");
  return folder && `${folder}/settings.json`;
}

function failure(action: string, path: string, cause: unknown, next: string): PlatformError {
  const detail = cause instanceof Error ? cause.message.replace(/ \(os error.*/s, "") : cause;
  const message = `Cannot ${action} the settings file ${path}: ${detail}. ${next}`;
  return new PlatformError("settings", printable(message), { cause });
}

/** The stored settings; none if there is no file. Throws a `settings` error if it is damaged. */
export function readSettings(): Settings {
  const path = settingsPath();
  if (!path || Deno.permissions.querySync({ name: "read", path }).state !== "granted") return {};
  try {
    const { size, isFile } = Deno.statSync(path);
    if (!isFile || size > MAX_BYTES) throw new Error("it is not a file of at most 1 MB");
    return parse(new TextDecoder("utf-8", { fatal: true }).decode(Deno.readFileSync(path)));
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) {
      return {};
    }
    throw failure("read", path, error, "It was left as it is; repair or delete it.");
  }
}

function parse(json: string): Settings {
  const settings = JSON.parse(json);
  if (settings?.version !== VERSION) {
    const found = settings?.version === undefined ? "missing" : quote(settings.version);
    throw new Error(`its "version" is ${found}; expected the number ${VERSION}`);
  }
  if (typeof (settings.gpu ?? "") !== "string") throw new Error('its "gpu" is not text');
  return { ...settings, gpu: settings.gpu ?? undefined };
}

/** Changes some settings; undefined removes one. A damaged file is an error, and is left alone. */
export function updateSettings(changes: Settings): void {
  const path = settingsPath();
  if (!path) {
    const message = "Cannot store settings: neither XDG_CONFIG_HOME nor HOME names a folder.";
    throw new PlatformError("settings", message);
  }
  const settings = { version: VERSION, ...readSettings(), ...changes };
  try {
    checkWritable(path);
    writeAtomically(path, `${JSON.stringify(settings, null, 2)}\n`);
  } catch (error) {
    throw failure(
      "write",
      path,
      error,
      "Check that it may be written, and that the disk has room.",
    );
  }
}

/** Refuses a read-only file even for root, whom the system would let write it. */
function checkWritable(path: string): void {
  if (!unlessMissing(() => Deno.lstatSync(path))) return;
  const file = unlessMissing(() => Deno.statSync(path));
  if (!file) throw new Error("it is a link to a file that does not exist");
  if (file.mode !== null && !(file.mode & OWNER_MAY_WRITE)) throw new Error("it is read-only");
}
