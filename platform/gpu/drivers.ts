/** The installed Vulkan drivers, found as the loader finds them but without loading any. */

import { type Environment, granted, variable } from "../environment.ts";

/** A Vulkan driver on disk. */
export interface Driver {
  /** The path of its JSON manifest. */
  readonly manifest: string;
  /** Its library: a path, or a bare name for the dynamic linker to find. */
  readonly library?: string;
}

const PATH_SEPARATOR = Deno.build.os === "windows" ? ";" : ":";

/** The entries of a list such as `PATH`. */
export function pathList(value: string | undefined): string[] {
  return value?.split(PATH_SEPARATOR).filter(Boolean) ?? [];
}

/** The last part of a path. */
export function fileName(path: string): string {
  return path.replace(/^.*[\\/]/, "");
}

/** The variable with which the user has replaced the list of drivers, if there is one. */
export function driverListVariable(): string | undefined {
  return ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].find(variable);
}

/** The drivers that the loader would use; undefined if only the loader can tell. */
export function findDrivers(): Driver[] | undefined {
  const list = driverListVariable();
  if (list) return driversIn(pathList(variable(list)));
  // Windows keeps its drivers in the registry.
  if (Deno.build.os === "windows") return undefined;
  const found = driversIn([...pathList(variable("VK_ADD_DRIVER_FILES")), ...systemFolders()]);
  return found.length > 0 && granted("read") ? found : undefined;
}

/** The drivers in the system's own folders, whatever the user has chosen. */
export function systemDrivers(): Driver[] {
  return Deno.build.os === "windows" ? [] : driversIn(systemFolders());
}

/** The variables that make the loader use just these drivers. Old loaders know only the second. */
export function onlyDrivers(manifests: readonly string[]): Environment {
  const list = manifests.join(PATH_SEPARATOR);
  return list ? { VK_DRIVER_FILES: list, VK_ICD_FILENAMES: list, VK_ADD_DRIVER_FILES: null } : {};
}

function systemFolders(): string[] {
  const home = variable("HOME") ?? "";
  return [
    variable("XDG_CONFIG_HOME") ?? `${home}/.config`,
    ...pathList(variable("XDG_CONFIG_DIRS") ?? "/etc/xdg"),
    "/usr/local/etc",
    "/etc",
    variable("XDG_DATA_HOME") ?? `${home}/.local/share`,
    ...pathList(variable("XDG_DATA_DIRS") ?? "/usr/local/share:/usr/share"),
    "/run/opengl-driver/share", // NixOS builds its loader to look here.
  ].map((folder) => `${folder}/vulkan/icd.d`);
}

function driversIn(places: readonly string[]): Driver[] {
  const drivers = new Map<string, Driver>();
  for (const manifest of places.flatMap(manifestsIn)) {
    const library = libraryOf(manifest);
    // Packages often install one driver's manifest twice, which would list each of its GPUs twice.
    if (!drivers.has(library ?? manifest)) drivers.set(library ?? manifest, { manifest, library });
  }
  return [...drivers.values()];
}

function manifestsIn(place: string): string[] {
  if (place.endsWith(".json")) return [place];
  if (!granted("read")) return [];
  try {
    const names = Array.from(Deno.readDirSync(place), ({ name }) => name);
    return names.filter((name) => name.endsWith(".json")).sort().map((name) => `${place}/${name}`);
  } catch {
    return [];
  }
}

function libraryOf(manifest: string): string | undefined {
  if (!granted("read")) return undefined;
  try {
    const path: string = JSON.parse(Deno.readTextFileSync(manifest)).ICD.library_path;
    const relative = fileName(path) !== path && !/^([a-z]:)?[\\/]/i.test(path);
    return relative ? manifest.slice(0, -fileName(manifest).length) + path : path;
  } catch {
    // The loader may still accept this manifest, and the survey reports what it says.
    return undefined;
  }
}
