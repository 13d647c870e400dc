/** The user's own folders, and writing to them safely. */

import { variable } from "../environment.ts";
import { replaceFile } from "../replace_file.ts";

/** Gantry's folder among the user's settings or caches; undefined if the system names none. */
export function userFolder(kind: "config" | "cache"): string | undefined {
  const under = (name: string, rest: string): string | undefined => {
    const base = variable(name);
    return base && `${base}/${rest}`;
  };
  const config = kind === "config";
  if (Deno.build.os === "windows") return under(config ? "APPDATA" : "LOCALAPPDATA", "gantry");
  const usual = Deno.build.os === "darwin"
    ? config ? "Library/Application Support" : "Library/Caches"
    : `.${kind}`;
  return under(config ? "XDG_CONFIG_HOME" : "XDG_CACHE_HOME", "gantry") ??
    under("HOME", `${usual}/gantry`);
}

/** Replaces a file in one of these folders, which may not exist yet. */
export function writeAtomically(path: string, text: string): void {
  Deno.mkdirSync(path.slice(0, path.lastIndexOf("/")), { recursive: true });
  replaceFile(path, text);
}
