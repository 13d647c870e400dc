/** Which GPU the user wants: the flag, then `GANTRY_GPU`, then the stored choice, then `auto`. */

import { variable } from "../platform/environment.ts";
import { PlatformError } from "../platform/error.ts";
import { readSettings, settingsPath, updateSettings } from "../platform/settings.ts";
import { logToStderr } from "../platform/stderr.ts";
import { selectedAdapter, SelectionError, type SelectionReport } from "../select/mod.ts";
import { formatGpuRequest, parseGpuRequest, storableFingerprint } from "../select/request.ts";
import { printable } from "../select/text.ts";

/** A `--gpu` value and where it came from. */
interface GpuPreference {
  readonly gpu: string | number;
  readonly source: "flag" | "environment" | "stored" | "default";
}

/** Receives a warning that does not stop the program. */
type Warn = (message: string) => void;

const warnOnStderr: Warn = (message) => logToStderr(`Warning: ${message}`);

/** Finds the preference in force. A wrong flag or variable throws; a damaged file only warns. */
export function resolveGpuPreference(flag?: string | number, warn = warnOnStderr): GpuPreference {
  const preference = givenPreference(flag);
  if (!preference) return storedPreference(warn) ?? { gpu: "auto", source: "default" };
  try {
    parseGpuRequest(preference.gpu);
  } catch (error) {
    throw withPreferenceSource(error, preference);
  }
  return preference;
}

function givenPreference(flag: string | number | undefined): GpuPreference | undefined {
  if (flag !== undefined) return { gpu: flag, source: "flag" };
  const gpu = variable("GANTRY_GPU")?.trim();
  return gpu ? { gpu, source: "environment" } : undefined;
}

function storedPreference(warn: Warn): GpuPreference | undefined {
  try {
    const { gpu } = readSettings();
    if (gpu === undefined) return undefined;
    if (parseGpuRequest(gpu).kind !== "index") return { gpu, source: "stored" };
    throw new SelectionError("bad-config", "An index changes from run to run.");
  } catch (error) {
    if (error instanceof PlatformError) warn(error.message);
    else if (error instanceof SelectionError) {
      const file = printable(settingsPath() ?? "");
      warn(`Ignoring the GPU stored in ${file}. ${error.message} Drop it with --forget-gpu.`);
    } else throw error;
    return undefined;
  }
}

/**
 * Says how to remove a request that came from the variable or the stored choice; undefined for the
 * flag.
 */
export function preferenceHint({ source }: GpuPreference): string | undefined {
  if (source === "environment") return "The request comes from GANTRY_GPU; change or unset it.";
  if (source !== "stored") return undefined;
  const file = printable(settingsPath() ?? "");
  return `The request is stored in ${file}; drop it with --forget-gpu.`;
}

/** Adds {@link preferenceHint} to an error that the request caused, and passes on any other. */
export function withPreferenceSource(error: unknown, preference: GpuPreference): unknown {
  const hint = preferenceHint(preference);
  if (!hint || !(error instanceof SelectionError)) return error;
  const blamed = error.code === "unavailable" ||
    (error.isWrongCall && /as a GPU/.test(error.message));
  return blamed ? new SelectionError(error.code, `${error.message}\n${hint}`, error.report) : error;
}

/**
 * Stores a decision: its mode, or for a specific request the fingerprint of the adapter that it
 * chose. `index` stores that adapter instead. Returns a line to show, or undefined after a warning.
 */
export function saveGpuPreference(
  report: SelectionReport,
  index?: number,
  warn = warnOnStderr,
): string | undefined {
  const adapter = report.mode === "specific" || index !== undefined
    ? selectedAdapter({ ...report, selected: index ?? report.selected })
    : undefined;
  const gpu = adapter ? storableFingerprint(adapter, report.adapters) : report.mode;
  if (!store(formatGpuRequest(parseGpuRequest(gpu)), warn)) return undefined;
  const twins = report.adapters.filter((other) =>
    adapter && storableFingerprint(other, report.adapters) === gpu
  );
  if (twins.length > 1) {
    warn(`Identical cards share the fingerprint ${gpu}, so later runs take the first that works.`);
  }
  return printable(`Stored the GPU preference ${gpu} in ${settingsPath()}.`);
}

/** Drops the stored choice. Returns a line to show, or undefined after a warning. */
export function forgetGpuPreference(warn = warnOnStderr): string | undefined {
  let stored: string | undefined;
  if (!tolerating(() => stored = readSettings().gpu, warn)) return undefined;
  if (stored === undefined) return "No GPU preference was stored.";
  return store(undefined, warn) ? printable(`Forgot the GPU preference ${stored}.`) : undefined;
}

function store(gpu: string | undefined, warn: Warn): boolean {
  return tolerating(() => updateSettings({ gpu }), warn);
}

/** Whether `action` worked. A `PlatformError` from it becomes a warning. */
function tolerating(action: () => void, warn: Warn): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if (!(error instanceof PlatformError)) throw error;
    warn(error.message);
    return false;
  }
}
